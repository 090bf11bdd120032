import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { digestOf } from "../../lib/system/disk.ts";
import { findRepository } from "../../lib/system/git/repository.ts";
import { openTree } from "../../lib/system/snapshots/working-tree.ts";
import { makeFolder } from "../support/repo.ts";

export async function treeOf(root, options = {}) {
  const repository = await findRepository(root);
  const store = join(repository.commonDir, "code-improver", "store");
  return { store, tree: openTree(repository, { store, protect: [], exclude: [], ...options }) };
}

/** Takes a baseline, and gives the means to see what has changed since. */
export async function watch(root, options = {}) {
  const { tree, store } = await treeOf(root, options);
  const { snapshot: baseline, notes } = await tree.snapshot();
  async function look() {
    const { snapshot } = await tree.snapshot(baseline);
    const change = await tree.compare(baseline, snapshot);
    return { ...change, snapshot, seen: change.files.map(({ status, path }) => `${status} ${path}`) };
  }
  return { tree, store, baseline, notes, look };
}

/** The mode and content of everything under a folder, read without the code under test. */
export function picture(folder, skipped = [".git"]) {
  return readdirSync(folder)
    .filter((name) => !skipped.includes(name))
    .sort()
    .map((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (stats.isDirectory()) return [name, stats.mode, picture(path, skipped)];
      return [name, stats.mode, stats.isSymbolicLink() ? readlinkSync(path) : digestOf(readFileSync(path))];
    });
}

/** Expects exactly these changes to be seen and then undone, with the user's git directory left as it was. */
export async function expectSeenAndUndone(root, edit, expected, options = {}) {
  const { commonDir } = await findRepository(root);
  const gitFiles = () => picture(commonDir, ["code-improver"]);
  const [files, gitAtStart] = [picture(root), gitFiles()];
  const { tree, baseline, look } = await watch(root, options);
  expect(gitFiles()).toEqual(gitAtStart);
  await edit();
  const gitAfterEdit = gitFiles();
  const change = await look();
  expect(change.seen).toEqual(expected);
  expect(change.git).toEqual([]);
  expect(change.snapshot.tree).not.toBe(baseline.tree);
  const paths = change.files.map(({ path }) => path);
  expect((await tree.restore(baseline, paths, makeFolder().root)).skipped).toEqual([]);
  expect(picture(root)).toEqual(files);
  expect((await look()).snapshot.tree).toBe(baseline.tree);
  expect(gitFiles()).toEqual(gitAfterEdit);
  return change;
}
