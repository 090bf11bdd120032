import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { agents, contentsOf, faulty, flawed, MENDED } from "../store/support.ts";
import { cli, run } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

it("a crash before any save of a --branch run is resumed to a branch with the fix, and spares the user's tree", async () => {
  const args = [...agents(), "--branch"];
  const [list, saves] = [makeFolder().path("writes"), { TEST_FAULT_ON: "/ledger.json" }];
  await faulty(flawed().root, ["run", "src", ...args], { ...saves, TEST_WRITES: list });
  const writes = readFileSync(list, "utf8").trim().split("\n");
  const numbers = writes.flatMap((path, index) => (path.includes("/.git/") ? index + 1 : []));
  expect(numbers.length).toBeGreaterThan(4);

  for (const number of numbers) {
    const [repo, where] = [flawed(), `killed before write ${number} of ${writes.length}`];
    const before = contentsOf(repo.root);
    const { signal } = await faulty(repo.root, ["run", "src", ...args], { ...saves, TEST_FAULT: `kill:${number}` });
    expect(signal, where).toBe("SIGKILL");
    const { converged, branch, notes } = await run(repo, args);
    expect
      .soft([converged, branch && `${repo.git("show", `${branch}:src/a.js`)}\n`], `${where}: ${notes}`)
      .toEqual([true, MENDED]);
    expect.soft(contentsOf(repo.root), where).toEqual(before);
    await cli(repo.root, ["rollback", "--yes"]);
    expect.soft(repo.git("worktree", "list").split("\n"), where).toHaveLength(1);
  }
});
