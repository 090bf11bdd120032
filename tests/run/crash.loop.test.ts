import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { execa, execaSync } from "execa";
import { describe, expect, it } from "vitest";
import { undo } from "../../lib/run/undo/undo.ts";
import { readAll } from "../../lib/store/read.ts";
import { findRepository } from "../../lib/system/git/repository.ts";
import { shellWord } from "../../lib/text.ts";
import {
  agents,
  contentsOf,
  FLAWED,
  faulty,
  flawed,
  isRunning,
  killedRun,
  MEND,
  privateLedgerOf,
} from "../store/support.ts";
import { cli, cliPath, ledgerOf, run } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";

const MANIFEST = "src/.claude-plugin/plugin.json";

describe("a crash", () => {
  it("at any write of a full run is resumed to the same end, which undo still takes back", async () => {
    const template = flawed({ [MANIFEST]: '{"name":"p","version":"1.0.0"}' });
    template.write({ "other.txt": "the user's uncommitted work\n" });
    const copy = () => {
      const repo = makeFolder();
      cpSync(template.root, repo.root, { recursive: true });
      return repo;
    };
    const args = [...agents(), "--finalizer", "command:grep -q tidy src/a.js || echo tidy >> src/a.js"];
    const [whole, list] = [copy(), makeFolder().path("writes")];
    await faulty(whole.root, ["run", "src", ...args], { TEST_WRITES: list });
    const writes = readFileSync(list, "utf8").trim().split("\n");
    expect(whole.read(MANIFEST)).toContain("1.0.1");
    expect(writes.length).toBeGreaterThan(30);

    async function crashAt(index) {
      const repo = copy();
      const where = `killed before write ${index + 1}, ${writes[index]}`;
      const { signal } = await faulty(repo.root, ["run", "src", ...args], { TEST_FAULT: `kill:${index + 1}` });
      expect(signal, where).toBe("SIGKILL");
      const repository = await findRepository(repo.root);
      expect(readAll(repository).damaged, where).toEqual([]);

      expect.soft(await run(repo, args), where).toMatchObject({ converged: true, violations: [] });
      expect.soft(contentsOf(repo.root), where).toEqual(contentsOf(whole.root));
      expect.soft(repo.git("status", "--porcelain"), where).toBe(whole.git("status", "--porcelain"));
      await undo(readAll(repository).stored, { kind: "all" }, 0, { say() {}, ask: null, dryRun: false });
      expect.soft(contentsOf(repo.root), where).toEqual(contentsOf(template.root));
    }
    const remaining = writes.keys();
    const work = async () => {
      for (const index of remaining) await crashAt(index);
    };
    await Promise.all([work(), work()]);
  }, 900_000);

  it.each([
    ["an edit out of scope", "echo strayed > other.txt", "scope-violation"],
    ["a commit", "git commit -q --allow-empty -m Sneaked", "git-state-changed"],
    ["an edit of the ledger", "echo {} > .code-improver/src/ledger.json", "ledger-tampered"],
  ])("does not hide %s by the interrupted agent", async (_, first, halted) => {
    const repo = flawed();
    const pids = await killedRun(repo, { first: `${MEND}; ${first}` });
    expect(await run(repo, agents())).toMatchObject({ halted, rounds_run: 0 });
    expect(pids.filter(isRunning)).toEqual([]);
  });
});

describe("a write that fails", () => {
  it.each([
    ["ENOSPC", "runs/", "Free some disk space"],
    ["ENOSPC", "snapshots/", "ENOSPC"],
    ["EACCES", "/.code-improver/", "Make that folder writable"],
  ])("with %s in %s gives a clear error and leaves the old ledger whole", async (code, where, remedy) => {
    const repo = flawed();
    await run(repo, agents());
    const [exported, old] = [repo.read(".code-improver/src/ledger.json"), ledgerOf(repo)];
    repo.write({ "src/a.js": `${FLAWED}more\n` });
    const failed = await faulty(repo.root, ["run", "src", ...agents()], {
      TEST_FAULT: `${code}:1`,
      TEST_FAULT_ON: where,
    });
    expect(failed).toMatchObject({ exitCode: expect.toBeOneOf([2, 4]), stderr: expect.stringContaining(remedy) });
    expect(repo.read(".code-improver/src/ledger.json")).toBe(exported);
    expect(JSON.parse(readFileSync(privateLedgerOf(repo), "utf8")).ledger).toEqual(old);
    expect(await run(repo, agents())).toMatchObject({ converged: true });
  });
});

// A mount of its own makes a disk that is really full, or read-only even to root.
const UNSHARE = ["--map-root-user", "--mount", "sh", "-c"];
const canMount = !execaSync("unshare", [...UNSHARE, 'mount -t tmpfs none "$TMPDIR"'], { reject: false }).failed;

describe.runIf(canMount)("a real disk", () => {
  const RUN = [process.execPath, cliPath, "run", "src", ...agents()].map(shellWord).join(" ");
  const DOCTOR = [process.execPath, cliPath, "doctor"].map(shellWord).join(" ");

  it.each([
    ["that is full", "cat /dev/zero > ../filler", "rm ../filler", "space"],
    [
      "whose state folder is read-only",
      "mount --bind .code-improver .code-improver && mount -o remount,bind,ro .code-improver",
      "umount .code-improver",
      "Make that folder writable",
    ],
  ])(
    "%s gives a clear error, leaves the old ledger whole, and serves again once put right",
    async (_, harm, mend, remedy) => {
      const [repo, disk, out] = [flawed(), makeFolder(), makeFolder()];
      await run(repo, agents());
      repo.write({ "src/a.js": `${FLAWED}more\n` });
      const script = `mount -t tmpfs -o size=2m none ${disk.root} && cp -a ${repo.root} ${disk.root}/repo && cd ${disk.root}/repo || exit 9
      ${harm}
      ${RUN} 2> ${out.path("error")}; echo $? > ${out.path("code")}
      ${DOCTOR} > ${out.path("doctor")}
      cp .code-improver/src/ledger.json ${out.path("export")}; cp .git/code-improver/runs/*/ledger.json ${out.path("private")}
      ${mend}
      ${RUN}`;
      expect(await execa("unshare", [...UNSHARE, script], { reject: false })).toMatchObject({ exitCode: 0 });
      expect(out.read("code")).toMatch(/^[24]\n$/);
      expect(out.read("error")).toMatch(new RegExp(`${remedy}.*saved before is whole`));
      expect(out.read("doctor")).toMatch(new RegExp(`✗ State folder: .*${remedy}`));
      expect(out.read("export")).toBe(repo.read(".code-improver/src/ledger.json"));
      expect(out.read("private")).toBe(readFileSync(privateLedgerOf(repo), "utf8"));
    },
  );
});

describe("a ledger that cannot be read", () => {
  it.each([
    ["ledger.json is cut short", "export", (text) => text.slice(0, 400), "Repair it, or move it away"],
    ["ledger.json is newer", "export", (text) => text.replace('"version": 2', '"version": 3'), "Update code-improver"],
    ["the private one is cut short", "private", (text) => text.slice(0, 400), "Repair it, or move it away"],
    ["the private one is newer", "private", (text) => text.replace('"version": 2', '"version": 3'), "Update"],
  ])(
    "is never overwritten when %s, and the other copy serves once it is moved away",
    async (_, which, damage, remedy) => {
      const repo = flawed();
      await run(repo, agents());
      const path = which === "export" ? repo.path(".code-improver/src/ledger.json") : privateLedgerOf(repo);
      const damaged = damage(readFileSync(path, "utf8"));
      writeFileSync(path, damaged);
      for (const args of [
        ["run", "src", "--fresh", ...agents()],
        ["undo", "--yes"],
      ]) {
        expect(await cli(repo.root, args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(remedy) });
        expect(readFileSync(path, "utf8")).toBe(damaged);
      }
      rmSync(path);
      expect(await run(repo, agents())).toMatchObject({ converged: true });
      expect(ledgerOf(repo).findings).toHaveProperty(["src/a.js:2:logic"]);
    },
  );
});
