import { scripted } from "../../support/cli.ts";
import { makeFolder } from "../../support/repo.ts";

/** Another machine, as far as a run can tell: a fresh clone under another name, with no ledger and no snapshots. */
export function cloneOf(repo, ...options) {
  const clone = makeFolder({}, "machine é-");
  clone.git("clone", "-q", "--template=", ...options, repo.root, ".");
  return clone;
}

/** Fixes each BUG at once, but one marked HARD only after a decision. */
export function hesitantFixer() {
  return scripted(({ findings, decisions, edit }) => ({
    verdicts: findings.map(({ id, file, title }) => {
      if (title.includes("HARD") && decisions.length === 0)
        return { id, verdict: "needs-decision", reason: "It is documented." };
      edit(file, title, title.replace("BUG", "OK"));
      return { id, verdict: "fixed", reason: "Mended." };
    }),
  }));
}
