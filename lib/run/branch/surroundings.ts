import { blame } from "../../checks/audit/blame.ts";
import { NO_COPY, openScratch } from "../../checks/copies/scratch.ts";
import { runCheck } from "../../checks/run-check.ts";
import type { CheckContext } from "../../checks/types.ts";
import type { CheckResult } from "../../engine/state/check-facts.ts";
import type { Run } from "../../engine/state/run.ts";
import type { Settings } from "../../engine/state/settings.ts";
import { listSome, shellWord } from "../../text.ts";
import { type Extra, extrasOf, isBrought, isTooLargeToCopy, MOST_COPIED_MIB, supply } from "./left-behind.ts";

const NOT_FOUND = "exit code 127";
const SUBMODULE_SETUP = "git submodule update --init --recursive";

/**
 * Finds out whether a check fails because of the worktree and not the code. It is tried in copies that are given what
 * the user's tree has besides, and never in that tree itself, which `--branch` promises to leave alone.
 */
export async function examineSurroundings(context: CheckContext, run: Run, red: CheckResult): Promise<CheckResult> {
  const { repo_root: root, work_root: worktree, settings } = run;
  const all = await extrasOf(root, settings);
  const homeOf = (extra: Extra) => (isBrought(worktree, extra, settings) ? worktree : root);
  const untried = all.filter((extra) => isTooLargeToCopy(homeOf(extra), extra));
  const extras = all.filter((extra) => !untried.includes(extra));
  const missing = extras.filter((extra) => homeOf(extra) === root);

  const scratch = openScratch({ ...context, knownFailures: {} });
  const tryWithout = (withheld: readonly Extra[]) => {
    const prepare = async (copy: string) => {
      for (const extra of extras) if (!withheld.includes(extra)) await supply(homeOf(extra), copy, extra);
    };
    return scratch.runAgain({ base: context.current, overlays: [], command: red.command }, prepare);
  };

  const best = await tryWithout([]);
  if (!doesBetter(best, red)) return { ...red, doubt: doubtOf(best, untried) };
  const again = await runCheck(context, red.command, { root: worktree });
  if (again.passed) return { ...red, ...again, flaky: true };
  // Each side must do the same twice, so that a flaky test stops no run.
  if (!doesBetter(best, again) || doesBetter(best, await tryWithout([]))) return red;
  // A copy that fails in a way of its own shows something only if, given nothing, it fails as the worktree does.
  const failsAnew = !best.passed && (best.failing?.some((name) => !red.failing?.includes(name)) ?? true);
  if (failsAnew && doesBetter(await tryWithout(missing), red)) return red;

  const blamed = await blame(missing, async (withheld) => {
    const result = withheld.length === 0 ? best : await tryWithout(withheld);
    return { ...result, passed: !doesBetter(best, result) };
  });
  const needed = blamed.map(({ suspect }) => suspect);
  return { ...red, obstacle: obstacleOf(red, needed, settings) };
}

/** A check that is red in both places may still fail for a reason of its own in one. */
function doesBetter(one: CheckResult, other: CheckResult): boolean {
  const { failing } = one;
  if (one.passed) return !other.passed || Boolean(other.failing?.length);
  if (failing !== null) return other.failing === null || other.failing.some((name) => !failing.includes(name));
  return other.ending === NOT_FOUND && one.ending !== NOT_FOUND && one.ending !== NO_COPY;
}

function doubtOf({ command, ending, output }: CheckResult, untried: readonly Extra[]): string | undefined {
  const question = `\`${command}\` may fail for want of something that only your own tree has`;
  if (ending === NO_COPY) return `${question}. That could not be tried: ${output}`;
  if (untried.length === 0) return undefined;
  return `${question}. Not tried, being over ${MOST_COPIED_MIB} MiB: ${listSome(untried.map(({ path }) => path))}. --link brings such a folder along.`;
}

function obstacleOf({ command, ending, output }: CheckResult, needed: readonly Extra[], { branch }: Settings): string {
  const pathsOf = (...kinds: Extra["kind"][]) =>
    needed
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ path }) => path)
      .sort();
  const [ignored, submodules, work] = [pathsOf("packages", "private"), pathsOf("submodule"), pathsOf("uncommitted")];
  const links = ignored.map((path) => `--link ${shellWord(path)}`).join(" ");
  const setup = shellWord([SUBMODULE_SETUP, branch?.setup].filter(Boolean).join(" && "));
  return [
    `\`${command}\` fails in the branch's worktree (${ending}) for a reason that no fix can mend, so no agent was called.`,
    needed.length === 0 &&
      "It does better on the same files in another folder, so it minds that the worktree lies inside your tree, under .code-improver/. Run without --branch.",
    submodules.length > 0 && `It needs the submodule ${listSome(submodules)}: use --setup ${setup}.`,
    ignored.length > 0 &&
      `It needs ${listSome(ignored)}, which git does not bring along: add ${links}, or use --setup for what is installed or built.`,
    work.length > 0 && `It needs your uncommitted work in ${listSome(work)}: add --with-uncommitted, or commit it.`,
    output !== "" && `Its output ends:\n${output.slice(-600)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
