import { posix } from "node:path";
import { nullOn } from "../../errors.ts";
import { GitError } from "../../system/git/git.ts";
import { ignoredPaths } from "../../system/git/listings.ts";
import { STATE_FOLDER } from "../../system/state-folder.ts";
import { isInstalled } from "../copies/dependencies.ts";
import { NO_COPY } from "../copies/scratch.ts";
import { type Checked, hasTimedOut } from "../run-check.ts";
import type { TestResult } from "../runners/types.ts";
import { isNamedAsTest } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import type { Attempt, Known } from "./attempt.ts";
import { type Bench, byPinCommand, type Way } from "./ways.ts";

// What tells a failure that is about the code from one that is about the copy, or about a name that is new.

const CANNOT_START = /^(exit code 12[67]|could not be started)$/;
/** Where a missing import is found out only when it is used. */
const MISSING_NAME =
  /([\w$]+)\)? is not a (?:function|constructor)|(?:has no attribute|cannot import name|No module named|Cannot find (?:module|package)|provide an export named) ['"]([^'"]+)['"]/;

/** Whether pins that fail in a copy of the fixed code may do so for want of something that only the user's tree has. */
export async function isCopyAtFault(
  bench: Bench,
  known: Known,
  { pins, changed }: Attempt,
  way: Way,
  failed: Checked,
): Promise<boolean> {
  if (way.kind === "check" || failed.ending === NO_COPY || CANNOT_START.test(failed.ending)) return true;
  if (hasTimedOut(failed)) return true;
  const { tree, current, settings } = bench.context;
  const said = [failed.command, failed.output, ...(await tree.read(current, pins)).values()].join("\n");
  const words = new Set(said.split(/[^\p{L}\p{N}_.-]+/u).flatMap((word) => [word, word.replace(/\.$/, "")]));
  const ignored = ((await nullOn(GitError, ignoredPaths(tree.root))) ?? []).map((path) => path.replace(/\/$/, ""));
  const left = ignored.filter((path) => !path.startsWith(STATE_FOLDER) && !isInstalled(tree.root, path));
  if (left.some((path) => words.has(posix.basename(path)) || words.has(posix.parse(path).name))) return true;

  if (way.kind === "runner" || failed.seen.tests.some(({ isTest }) => isTest) || !settings.pin_command) return false;
  // A command that fails on a test which nobody has touched says nothing about a pin.
  const untouched = [...known.files].find(
    (path) => isNamedAsTest(path) && posix.extname(path) === posix.extname(pins[0] ?? "") && !changed.includes(path),
  );
  const control = untouched && byPinCommand(bench.context, settings.pin_command, { pins: [untouched], runAs: [] });
  return control ? !(await bench.onFixedCode(control))[0].passed : false;
}

/** Tells whether a test failed on the old code only because it uses a name that the fix brings. */
export async function newNameDetector(
  { tree, current }: CheckContext,
  { request, changed, overlays }: Attempt,
): Promise<(test: TestResult) => boolean> {
  const code = changed.filter((path) => !overlays.some((overlay) => overlay.path === path));
  const wordsIn = (texts: Map<string, string>) => new Set([...texts].flat().flatMap((text) => text.split(/[^\w$-]+/)));
  const [old, now] = [wordsIn(await tree.read(request.before, code)), wordsIn(await tree.read(current, code))];
  return ({ message }) => {
    const [, used, quoted] = MISSING_NAME.exec(message ?? "") ?? [];
    return (used ?? quoted ?? "").split(/[^\w$-]+/).some((word) => word !== "" && now.has(word) && !old.has(word));
  };
}
