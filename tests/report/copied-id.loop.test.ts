import { expect, it } from "vitest";
import { cli, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

it("takes a decision on an id that was copied from the Markdown report", async () => {
  const file = "src/@shop/a.js";
  const repo = makeRepo({ [file]: "one\n" });
  const finding = { file, line: 1, class: "style", severity: "minor", title: "Terse", evidence: "One word." };
  const agent = scripted(({ data }) => ({ findings: [data], rulings: [] }), finding);
  await run(repo, ["--reviewer", agent.spec, "--fixer", agent.spec]);
  const [, copied] = /; id (\S+);/.exec((await cli(repo.root, ["report"])).stdout);
  expect(copied).toContain("\u2060");
  expect(await cli(repo.root, ["decide", copied, "wont-fix", "--reason", "Fine."])).toMatchObject({ exitCode: 0 });
  expect(ledgerOf(repo).findings[`${file}:1:style`].status).toBe("wont-fix");
});
