import { run, scripted } from "../support/cli.ts";

/** Reports a defect in each of these files once, and from then on passes everything, with `more` in each ruling. */
export function pushover(files = [], more = {}) {
  return scripted(
    ({ findings, call, data }) => ({
      findings: (call === 1 ? data.files : []).map((file) => ({ file, line: 1, severity: "major", title: "Wrong" })),
      rulings: findings.map(({ id }) => ({ id, ruling: "resolved", reason: "If you say so.", ...data.more })),
    }),
    { files, more },
  );
}

/** On each call, makes the next round's edits and claims every finding. A pair replaces text, and a text is the file. */
export function fixer(...rounds) {
  return scripted(({ findings, call, data, edit, write }) => {
    const { edits = {}, ...claim } = data[call - 1] ?? {};
    for (const [file, change] of Object.entries(edits)) {
      if (Array.isArray(change)) edit(file, ...change);
      else write(file, change);
    }
    const verdicts = findings.map(({ id, file }) => ({
      id,
      verdict: "fixed",
      reason: "Done.",
      ...claim,
      ...claim[file],
    }));
    return { verdicts, new_files: Object.keys(edits) };
  }, rounds);
}

export function improve(repo, reviewer, fix, more, options = {}) {
  const agents = ["--reviewer", reviewer.spec, "--fixer", fix.spec];
  return run(repo, [...agents, "--scope", "**", "--max-rounds", "1", ...more], { target: ".", ...options });
}

export const counts = ({ outcome, fixes_proven, fixes_reviewed }) => [outcome, fixes_proven, fixes_reviewed];
