import { posix } from "node:path";
import type { CheckResult, Proof } from "../../engine/state/check-facts.ts";
import { clip, listSome } from "../../text.ts";
import { NO_COPY, type Overlay, openScratch, type Scratch } from "../copies/scratch.ts";
import { testFileMatcher } from "../test-files.ts";
import type { CheckContext, PinRequest } from "../types.ts";
import { fileOfPin, fillFiles, helpersOf } from "./pin-files.ts";

type Verdict = Omit<Proof, "pins">;

/** What one request is tried with. */
interface Attempt {
  context: CheckContext;
  scratch: Scratch;
  request: PinRequest;
  /** The pins and their helpers, where they differ from the old tree. */
  overlays: Overlay[];
}

const inconclusive = (why: string): Verdict => ({ result: "inconclusive", why });
const doesNotBite = (why: string): Verdict => ({ result: "does-not-bite", why });

/** For each finding, whether its pins fail on the code before the fix and pass on the code as it stands. */
export async function provePins(context: CheckContext, requests: readonly PinRequest[]): Promise<Map<string, Proof>> {
  const proofs = new Map<string, Proof>();
  if (requests.length === 0) return proofs;
  const scratch = openScratch(context);
  const files = new Set(await context.tree.list(context.current));
  const isTest = testFileMatcher(context.settings.test_files);
  for (const request of requests) {
    const named = request.pins.map((pin) => fileOfPin(pin, context.tree.root, files, context.settings.dir));
    const pins = [...new Set(named.filter((file) => file !== undefined).filter(isTest))].sort();
    if (pins.length > 0) {
      proofs.set(request.id, { ...(await prove(context, scratch, request, pins)), pins });
      continue;
    }
    const faults = request.pins.map((pin, index) => `${clip(pin, 200)} is not a ${named[index] ? "test " : ""}file`);
    const why = `${listSome(faults) || "No test was named"}. A pin is the path of a test file in the repository.`;
    proofs.set(request.id, { ...doesNotBite(why), pins: request.pins });
  }
  return proofs;
}

async function prove(context: CheckContext, scratch: Scratch, request: PinRequest, pins: string[]): Promise<Verdict> {
  const { tree, current, settings } = context;
  const names = pins.map((pin) => posix.relative(`/${settings.dir}`, `/${pin}`));
  const pinCommand = settings.pin_command === null ? undefined : fillFiles(settings.pin_command, names);
  if (pinCommand === null) return inconclusive("A pin's name cannot be quoted safely for this shell.");
  const commands = pinCommand === undefined ? settings.commands : [pinCommand];
  if (commands.length === 0) return inconclusive("There is no check or pin_command that runs tests.");
  if (!(await tree.has(request.before))) return inconclusive("The code from before the fix is no longer stored.");

  const isTest = testFileMatcher(settings.test_files);
  const isFindingsFile = (path: string) => request.id.startsWith(`${path}:`);
  const changed = (await tree.compare(request.before, current)).files;
  const tests = changed.filter(({ path, status }) => status !== "deleted" && isTest(path)).map(({ path }) => path);
  const helpers = (await helpersOf(context, pins, tests)).filter((path) => !isFindingsFile(path));
  const taken = [...tests.filter((path) => pins.includes(path)), ...helpers];
  const attempt = { context, scratch, request, overlays: taken.map((path) => ({ path, from: current })) };

  let doubt: Verdict | undefined;
  for (const command of commands) {
    const verdict = await proveWith(attempt, command, pins);
    if (verdict?.result === "proven") return verdict;
    doubt ??= verdict;
  }
  if (doubt) return doubt;
  if (pins.some(isFindingsFile))
    return inconclusive("The fix is in the pin itself, so there is no old code to fail on.");
  const back = (await scratch.leadingBack()).find((folder) =>
    changed.some(({ path }) => folder === "." || `${path}/`.startsWith(`${folder}/`)),
  );
  if (back) return inconclusive(`An editable install of ${back} leads from the copy back to the fixed code.`);
  return doesNotBite(
    `With ${listSome(pins)} on the code before the fix, ${listSome(commands.map(quoted))} still passes. ` +
      "A pin must be run by that command, and fail without the fix.",
  );
}

/** Undefined if the command passes on the old code with the pins. */
async function proveWith(attempt: Attempt, command: string, pins: readonly string[]): Promise<Verdict | undefined> {
  const { context, scratch, request, overlays } = attempt;
  const old = await scratch.run({ base: request.before, overlays, command });
  if (old.passed) return undefined;
  const fixed = old.ending === NO_COPY ? old : await scratch.run({ base: context.current, overlays: [], command });
  if (!fixed.passed) {
    return inconclusive(
      `${quoted(command)} does not pass in a copy of the fixed code (${fixed.ending}).${tail(fixed)}`,
    );
  }
  if (!context.settings.pin_command?.includes("{files}")) {
    const helpers = overlays.filter(({ path }) => !pins.includes(path));
    const without = await scratch.run({ base: request.before, overlays: helpers, command });
    if (!without.passed && !hasNewFailure(old, without)) {
      return inconclusive(
        `${quoted(command)} was red before the fix even without the pins. A pin_command would run them alone.`,
      );
    }
  }
  return { result: "proven", why: `${quoted(command)} fails before the fix (${old.ending}) and passes after it.` };
}

function hasNewFailure({ failing }: CheckResult, { failing: already }: CheckResult): boolean {
  return failing !== null && already !== null && failing.some((name) => !already.includes(name));
}

function quoted(command: string): string {
  return `\`${command}\``;
}

function tail({ output }: CheckResult): string {
  return output === "" ? "" : ` Its output ends:\n${output.slice(-600)}`;
}
