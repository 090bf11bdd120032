import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { agents, contentsOf, flawed, MEND } from "../store/support.ts";
import { cli, run, scripted } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

describe("unusual places", () => {
  it("a linked worktree under spaces and accents, with 300 untracked files, has a state of its own", async () => {
    const [main, linked] = [flawed({ "src/café.js": "x\n" }), makeFolder({}, "mon café ")];
    main.git("worktree", "add", "-q", "--detach", linked.root);
    linked.write(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`notes/${index}.txt`, "mine"])));
    const [ofMain, before] = [contentsOf(main.root), contentsOf(linked.root)];
    const result = await run(main, agents(`${MEND}; echo y >> src/café.js`), { target: linked.path("src") });
    expect(result).toMatchObject({ converged: true, changed_files: ["src/a.js", "src/café.js"] });
    expect(contentsOf(main.root)).toEqual(ofMain);
    expect((await cli(main.root, ["status"])).stdout).toContain("No run yet");

    for (const command of ["undo", "rollback"])
      expect((await cli(linked.path("notes"), [command, "--yes"])).exitCode).toBe(0);
    expect(contentsOf(linked.root)).toEqual(before);
    expect(linked.git("status", "--porcelain")).toBe("?? notes/");
  });

  it("an edit out of scope is seen in a round that escalates", async () => {
    const fixer = scripted(({ findings, write }) => {
      write("other.txt", "strayed");
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "needs-decision", reason: "It is promised." })) };
    });
    expect(await run(flawed(), agents(fixer.line))).toMatchObject({
      halted: "scope-violation",
      violations: ["other.txt"],
    });
  });

  it.each(["log", "src/status.md", "src/findings-round-1.md"])(
    "writes through no link at .code-improver/%s",
    async (name) => {
      const repo = flawed();
      const link = repo.path(`.code-improver/${name}`);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(repo.path("other.txt"), link);
      await run(repo, agents());
      expect((await cli(repo.root, ["rollback", "--yes"])).exitCode).toBe(0);
      expect(repo.read("other.txt")).toBe("other\n");
    },
  );
});
