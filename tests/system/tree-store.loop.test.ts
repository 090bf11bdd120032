import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { amendTree } from "../../lib/system/snapshots/amend-tree.ts";
import { withScratch } from "../../lib/system/snapshots/scratch.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";
import { expectSeenAndUndone, picture, treeOf, watch } from "./tree-support.ts";

const objectsIn = (store) =>
  execFileSync("git", ["--git-dir", store, "cat-file", "--batch-all-objects", "--batch"], { encoding: "latin1" });

/** A process that takes snapshots and prunes until it is killed. */
async function startWorker(root, store) {
  const program = `
    import { findRepository } from "./lib/system/git/repository.ts";
    import { openTree } from "./lib/system/snapshots/working-tree.ts";
    const [root, store] = process.argv.slice(1);
    const tree = openTree(await findRepository(root), { store, protect: [], exclude: [] });
    console.log("ready");
    for (;;) {
      await tree.snapshot((await tree.snapshot()).snapshot);
      await tree.prune([]);
    }`;
  const args = ["--import", "tsx", "--input-type=module", "-e", program, root, store];
  const worker = spawn(process.execPath, args, {
    cwd: projectRoot,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(worker.stdout, "data");
  return worker;
}

describe("the store", () => {
  it("serves many snapshots at once, from its very creation", async () => {
    const repo = makeRepo({ a: "1" });
    repo.write({ untracked: "1" });
    const watchers = await Promise.all(Array.from({ length: 8 }, () => watch(repo.root)));
    repo.write({ a: "2" });
    const changes = await Promise.all(watchers.map(({ look }) => look()));
    expect(changes.map(({ seen }) => seen)).toEqual(watchers.map(() => ["modified a"]));
  });

  it("does not grow while the tree stands still", async () => {
    const repo = makeRepo({ a: "1" });
    const { store, look } = await watch(repo.root);
    repo.write({ a: "2" });
    await look();
    const before = picture(store);
    await look();
    expect(picture(store)).toEqual(before);
  });

  it("takes a file that goes during a snapshot for deleted", async () => {
    const repo = makeRepo({ kept: "1" });
    repo.commit({ gone: "1" });
    const { store } = await watch(repo.root);
    repo.write({ gone: null });
    const amendment = { root: repo.root, store, base: repo.git("rev-parse", "HEAD:"), forgotten: [], taken: ["gone"] };
    const stored = await withScratch(store, "snapshot", (scratch) => amendTree({ ...amendment, scratch }));
    expect(stored).toBe(repo.git("rev-parse", "HEAD~:"));
  });

  it("works on after a process is killed in it", async () => {
    const repo = makeRepo({ a: "1" });
    repo.write({ untracked: "1" });
    const { store } = await treeOf(repo.root);
    for (const delay of [5, 40, 80, 120, 160, 220]) {
      const worker = await startWorker(repo.root, store);
      await sleep(delay);
      process.kill(-worker.pid, "SIGKILL");
      await once(worker, "exit");
      await expectSeenAndUndone(repo.root, () => repo.write({ untracked: null }), ["deleted untracked"]);
      expect(readdirSync(join(store, "scratch"))).toEqual([]);
    }
  });

  it.each(["loose", "packed"])("frees what is pruned and keeps the rest whole, with %s objects", async (kind) => {
    const repo = makeRepo({ a: "committed" });
    if (kind === "packed") repo.git("gc", "-q");
    repo.write({ b: "at the baseline" });
    const { tree, store, baseline, look } = await watch(repo.root);
    repo.write({ b: "passing draft" });
    const { snapshot: dropped } = await look();
    repo.write({ b: "final" });
    const { snapshot: kept } = await look();
    expect(objectsIn(store)).toContain("passing draft");
    await tree.prune([kept]);
    expect(objectsIn(store)).not.toContain("passing draft");
    expect(await Promise.all([baseline, dropped, kept].map(tree.has))).toEqual([false, false, true]);
    expect([...(await tree.read(kept, ["a", "b"])).values()]).toEqual(["committed", "final"]);
    expect((await tree.snapshot(kept)).snapshot).toEqual(kept);
    await tree.prune([]);
    expect(objectsIn(store)).not.toContain("final");
    expect(readdirSync(join(store, "baselines"))).toEqual([]);
    expect(repo.git("fsck", "--full")).toBe("");
  });

  it("keeps a snapshot whole that is taken during a prune", async () => {
    const repo = makeRepo();
    repo.write({ shared: "in both" });
    const { tree } = await watch(repo.root);
    repo.write({ more: "1" });
    const [{ snapshot }] = await Promise.all([tree.snapshot(), tree.prune([])]);
    expect((await tree.read(snapshot, ["shared"])).get("shared")).toBe("in both");
  });

  it("keeps its own work through a leap of the clock, and clears what a reused pid seems to hold", async () => {
    const { store } = await watch(makeRepo().root);
    const [scratch, longAgo] = [join(store, "scratch"), new Date(0)];
    const leftOver = join(scratch, `prune-${process.ppid}-old`);
    mkdirSync(leftOver);
    utimesSync(leftOver, longAgo, longAgo);
    await withScratch(store, "snapshot", async (folder) => {
      utimesSync(folder, longAgo, longAgo);
      await withScratch(store, "snapshot", async () => {});
      expect(readdirSync(scratch)).toEqual([basename(folder)]);
    });
  });

  it("prunes, and takes a fresh baseline, after one was damaged", async () => {
    const repo = makeRepo({ a: "1" });
    const { tree, store, baseline, look } = await watch(repo.root);
    repo.write({ a: "2" });
    await look();
    const [key] = readdirSync(join(store, "baselines"));
    writeFileSync(join(store, "baselines", key, "baseline.json"), "");
    await expect(look()).rejects.toThrow(/damaged.*--fresh/);
    await tree.prune([baseline]);
    await expectSeenAndUndone(repo.root, () => repo.write({ a: "3" }), ["modified a"]);
  });

  it("never takes a damaged record or lost content for the truth", async () => {
    const repo = makeRepo({ a: "1" });
    const object = repo.git("rev-parse", ":a");
    const { tree, store, baseline } = await watch(repo.root);
    rmSync(join(store, "objects", object.slice(0, 2), object.slice(2)));
    repo.write({ a: "2" });
    await expect(tree.restore(baseline, ["a"], makeFolder().root)).rejects.toThrow(/damaged/);
    expect(repo.read("a")).toBe("2");
    writeFileSync(join(store, "records", baseline.id), "{}");
    expect(await tree.has(baseline)).toBe(false);
    await expect(tree.snapshot(baseline)).rejects.toThrow(/damaged/);
  });
});
