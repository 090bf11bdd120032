import { describe, expect, it } from "vitest";
import { cli, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

const START = "first BUG\n\nsecond BUG\n\nthird BUG\n";

/** One new finding a review: a line that is BROKEN if it can see one yet, or else the first BUG. */
const reviewer = (seesDamageAfter = "BROKEN") =>
  scripted(({ findings, read, data }) => {
    const text = read("src/a.js");
    const lines = text.split("\n");
    const title = lines.find((line) => line.includes(text.includes(data) ? "BROKEN" : "BUG"));
    const kind = title?.includes("BUG") ? "logic" : "broke";
    const isNew = title && !findings.some((pending) => pending.title === title);
    return {
      findings: isNew
        ? [{ file: "src/a.js", line: lines.indexOf(title) + 1, class: kind, severity: "major", title }]
        : [],
      rulings: findings.map(({ id, title: old }) => ({ id, ruling: lines.includes(old) ? "still-open" : "resolved" })),
    };
  }, seesDamageAfter);

/** Its fix of the second line breaks it; asked about that, it takes the fix back. */
const fixer = () =>
  scripted(({ findings: [{ id, title, caused_by }], edit }) => {
    if (caused_by) {
      edit("src/a.js", title, "second BUG");
      return {
        verdicts: [{ id, verdict: "needs-decision", reason: "Both cannot hold.", took_back: caused_by.fixes_of }],
      };
    }
    edit("src/a.js", title, title.replace("BUG", title.startsWith("second") ? "BROKEN" : "OK"));
    return { verdicts: [{ id, verdict: "fixed", reason: "Mended." }] };
  });

const flags = (rounds, seeing = reviewer(), fixing = fixer()) => [
  "--reviewer",
  seeing.spec,
  "--fixer",
  fixing.spec,
  "--max-rounds",
  `${rounds}`,
];

describe("what the loop broke", () => {
  it("leads the summary, whose undo line leaves it out even when an earlier run caused it", async () => {
    const repo = makeRepo({ "src/a.js": START });
    const seeing = reviewer("third OK");
    expect((await run(repo, flags(2, seeing))).introduced).toEqual([]);
    const { stdout } = await cli(repo.root, ["run", "src", ...flags(1, seeing)]);
    expect(stdout).toMatch(/^The tree may be worse than at the start/);
    expect(stdout).toContain('That keeps 1 fix: "first BUG".\nIt loses 2 fixes: "second BUG", "third BUG".');

    const line = /^ {2}code-improver (undo .*)$/m.exec(stdout)[1];
    expect((await cli(repo.root, [...line.split(" "), "--yes"])).exitCode).toBe(0);
    expect(repo.read("src/a.js")).toBe(START.replace("BUG", "OK"));
    expect((await cli(repo.root, ["undo", "--to-round", "1", "--run", "nope"])).exitCode).toBe(2);
  });

  it("names the last good branch under --branch", async () => {
    const repo = makeRepo({ "src/a.js": START });
    const { tree_state } = await run(repo, [...flags(2), "--branch"]);
    expect(tree_state.summary).toMatch(/^The branch may be worse/);
    expect(repo.read("src/a.js")).toBe(START);
    repo.git(...tree_state.way_back.command.split(" ").slice(1));
    expect(repo.read("src/a.js")).toBe(START.replace("BUG", "OK"));
  });

  it("goes to the fixer with the fix that caused it, and may be taken back", async () => {
    const repo = makeRepo({ "src/a.js": "second BUG\n" });
    const fixing = fixer();
    const seeing = scripted(({ findings, call }) => ({
      findings:
        call > 2
          ? []
          : [
              {
                file: "src/a.js",
                line: 1,
                class: `kind-${call}`,
                severity: "major",
                title: `second ${call > 1 ? "BROKEN" : "BUG"}`,
              },
            ],
      rulings: findings.map(({ id }) => ({ id, ruling: "resolved" })),
    }));
    expect(await run(repo, flags(5, seeing, fixing))).toMatchObject({
      introduced: [],
      fixes_reviewed: 0,
      escalation: { finding_ids: ["src/a.js:1:kind-1"], questions: [{ kind: "taken-back" }] },
    });
    expect(fixing.requests()[1].prompt).toMatch(
      /taking that fix back and asking is a good answer.*-second BUG\n\+second BROKEN/s,
    );
    expect(seeing.requests()[1].prompt).toContain("caused_by_last_change");
  });
});
