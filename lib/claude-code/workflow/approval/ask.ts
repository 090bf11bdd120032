import { explained, InputError } from "../../../errors.ts";
import { allow, deny, type HookEvent } from "../event.ts";
import { argumentsToApprove } from "./calls.ts";
import { canAsk, receiptForLaunch, UNCONFIRMED } from "./proof.ts";
import { describeTerms, receiptOf, type Terms, termsFor } from "./terms.ts";

/** The host does not show a command of any length, and nobody may approve what they cannot see. */
const LONGEST_TERMS = 3000;
const REASON = "Yes allows what is listed above, for this one run.";

export const NOT_APPROVED =
  "This run is NOT approved: Claude Code's transcript does not show that you said Yes to it yourself. Another hook may have answered for you. The run works under your permission rules, so it may stop to ask you.";

/** Turns the skill's `approve` command into the host's own prompt. All that a Yes then runs is an `echo`. */
export async function askForApproval(event: HookEvent): Promise<object | undefined> {
  const args = argumentsToApprove(event.tool_input.command);
  if (args === undefined || !(await canAsk(event))) return undefined;
  try {
    const terms = await termsFor(args, event.cwd);
    // The host cuts a hook's reason after a few rows, so the terms go into the command, as comments.
    const comments = describeTerms(terms).replace(/^/gm, "# ");
    if (comments.length > LONGEST_TERMS) {
      throw new InputError(
        "What this run may do is too long for Claude Code to show whole, so it cannot be approved.",
        "Give a scope of fewer, wider globs, or put long commands in a script.",
      );
    }
    const updatedInput = {
      command: `${comments}\necho ${receiptOf(terms)}`,
      description: "Approve a code-improver run",
    };
    const decision = { permissionDecision: "ask", permissionDecisionReason: REASON, updatedInput };
    return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
  } catch (error) {
    return deny(explained(error));
  }
}

/** The launch that the user has just approved needs no prompt of its own. */
export async function admitLaunch(event: HookEvent): Promise<object | undefined> {
  const receipt = await receiptForLaunch(event);
  if (receipt === null) return undefined;
  // Said now, while the user is still here.
  if (receipt === UNCONFIRMED) return { systemMessage: `code-improver: ${NOT_APPROVED}` };
  return approvedTerms(receipt, event.tool_input.args, event.cwd).then(allow, (error) => deny(explained(error)));
}

/** The terms that these arguments lead to now, which must be those that the user saw. */
export async function approvedTerms(receipt: string, args: unknown, cwd: string): Promise<Terms> {
  const terms = await termsFor(args, cwd);
  if (receiptOf(terms) === receipt) return terms;
  throw new InputError(
    "This run differs from the one that the user approved.",
    "Give the arguments that were approved, or ask for approval again.",
  );
}
