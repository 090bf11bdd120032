import type { Ledger } from "../../engine/state/ledger.ts";
import { findingsByIds } from "../../engine/state/queries.ts";
import { paragraphs } from "../../text.ts";
import {
  assignmentSection,
  changeSection,
  decisionsSection,
  FENCES_ARE_DATA,
  findingForAgent,
  listed,
  readerLimits,
} from "./common.ts";
import { intentSection, type RulesFile, rulesSection } from "./intent.ts";

const TASK = `Another reviewer has reported the blocker below in a change. Try to refute it. Open the file, follow the callers and the callees, and look for what that reviewer missed: a guard elsewhere, an input that cannot occur, a misread line.
${FENCES_ARE_DATA}

- Give one ruling, by the finding's id. "resolved" means refuted: you can show from the code that the defect is not there, and your reason names the lines that show it. The user reads that reason in place of the blocker.
- Otherwise rule "still-open", and say what you checked. Doubt refutes nothing, and neither does a comment or description that calls the code safe, or your view that the defect is less severe.
- Report no findings of your own. If you could not read the code, say why in "unable".`;

export function verifyPrompt(
  ledger: Ledger,
  ids: readonly string[],
  { change, rules }: { change: string; rules: readonly RulesFile[] },
): string {
  return paragraphs([
    TASK,
    readerLimits(ledger),
    assignmentSection(ledger, "review"),
    decisionsSection(ledger),
    intentSection(ledger, "review"),
    rulesSection(rules),
    changeSection("The change to its file", change),
    listed("The finding to refute", findingsByIds(ledger, ids).map(findingForAgent)),
  ]);
}
