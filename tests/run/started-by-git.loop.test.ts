import { chmodSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { shellWord } from "../../lib/text.ts";
import { agents, flawed, MEND, REVIEW } from "../store/support.ts";
import { cliPath } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

const OWN_REPOSITORY = `(cd "$(mktemp -d)" && git init -q && git -c core.hooksPath=/dev/null commit -q --allow-empty -m Stray)`;

test.each([[[]], [["--branch", "--setup", OWN_REPOSITORY]]])(
  "under a commit hook in a linked worktree, no child's git reaches the user's repository: %j",
  async (more) => {
    const [repo, linked, outside] = [flawed(), makeFolder(), makeFolder()];
    repo.git("worktree", "add", "-q", "-b", "topic", linked.root);
    const children = [
      ...agents(`${OWN_REPOSITORY}; ${MEND}`, `${OWN_REPOSITORY}; ${REVIEW}`),
      "--check",
      OWN_REPOSITORY,
    ];
    const line = [process.execPath, cliPath, "run", "src", "--json", ...children, ...more].map(shellWord).join(" ");
    repo.write({ ".git/hooks/post-commit": `#!/bin/sh\n${line} > ${shellWord(outside.path("result.json"))}\n` });
    chmodSync(repo.path(".git/hooks/post-commit"), 0o755);

    await execa("git", ["commit", "--allow-empty", "-m", "Mine"], { cwd: linked.root });

    expect(repo.git("log", "--format=%s", "topic")).toBe("Mine\nStart");
    expect(repo.git("log", "--all", "--format=%s")).not.toContain("Stray");
    expect(repo.git("config", "core.bare")).toBe("false");
    expect(JSON.parse(outside.read("result.json")).outcome).toBe("converged");
  },
);
