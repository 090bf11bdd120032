import { describe, expect, it } from "vitest";
import { findSkills } from "../../lib/request/targets/skill.ts";
import { cli } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const FILES = {
  "kit/.claude-plugin/plugin.json": '\uFEFF{"name": "tools"}',
  "kit/skills/greet/SKILL.md": '\uFEFF---\r\nname: "say-hello"\r\n---\r\n',
  "kit/skills/twin/SKILL.md": "",
  ".claude/skills/twin/skill.md": "",
};
const repo = makeRepo(FILES);
const greet = { target: repo.path("kit/skills/greet"), scope: ["kit/**"], reviewer: "agent:plugin-dev:skill-reviewer" };

describe("finding a skill", () => {
  it.each(["greet", "Say-Hello", "/tools:greet", "skills/greet/", "skills\\greet\\SKILL.md", greet.target])(
    "finds %s from a subfolder, scoped to its plugin",
    async (wanted) => expect(await findSkills(repo.path("kit"), wanted)).toEqual([greet]),
  );

  it("lists several matches, one outside any plugin scoped to itself", async () => {
    const { matches } = JSON.parse((await cli(repo.root, ["find-skill", "twin"])).stdout);
    expect(matches.map(({ scope }) => scope)).toEqual([[".claude/skills/twin/**"], ["kit/**"]]);
  });

  it("searches a folder that is no repository, but not its packages", async () => {
    const folder = makeFolder({ ...FILES, "node_modules/x/greet/SKILL.md": "" });
    expect(await findSkills(folder.root, "greet")).toEqual([{ ...greet, target: folder.path("kit/skills/greet") }]);
  });

  it.each(["other:greet", "kit", ""])("names the skills that there are when %j is none", async (wanted) => {
    await expect(findSkills(repo.root, wanted)).rejects.toThrow("The skills here are: twin, tools:greet, tools:twin.");
  });
});
