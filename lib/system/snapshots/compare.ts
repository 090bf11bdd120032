import type { FileChange, TreeChange } from "../../engine/state/tree-facts.ts";
import { splitNul } from "../names.ts";
import { describeGitChange } from "./git-state.ts";
import type { SnapshotRecord } from "./records.ts";
import { storeGit } from "./store.ts";

type Status = FileChange["status"];

export async function compareRecords(
  store: string,
  before: SnapshotRecord,
  after: SnapshotRecord,
  isProtected: (path: string) => boolean,
): Promise<TreeChange> {
  const statuses = await storedChanges(store, before.stored, after.stored);
  const [watchedBefore, watchedAfter] = [new Map(before.watched), new Map(after.watched)];
  for (const path of differing(before.watched, after.watched)) {
    const existed = watchedBefore.has(path) || statuses.get(path) === "deleted";
    const exists = watchedAfter.has(path) || statuses.get(path) === "added";
    statuses.set(path, existed && exists ? "modified" : exists ? "added" : "deleted");
  }
  for (const path of differing(before.modes, after.modes)) if (!statuses.has(path)) statuses.set(path, "modified");
  const files = [...statuses].map(([path, status]) => ({ path, status, protected: isProtected(path) }));
  const states = new Map(after.git);
  return {
    files: files.sort((left, right) => (left.path < right.path ? -1 : 1)),
    git: before.git.flatMap(([folder, state]) => describeGitChange(folder, state, states.get(folder))),
    ignored: differing(before.ignored, after.ignored).sort(),
  };
}

async function storedChanges(store: string, before: string, after: string): Promise<Map<string, Status>> {
  const statuses = new Map<string, Status>();
  if (before === after) return statuses;
  const fields = splitNul(await storeGit(store, ["diff-tree", "-r", "-z", "--name-status", before, after]));
  for (let at = 0; at < fields.length; at += 2) {
    const [letter, path = ""] = fields.slice(at, at + 2);
    statuses.set(path, letter === "A" ? "added" : letter === "D" ? "deleted" : "modified");
  }
  return statuses;
}

function differing<Value>(before: [string, Value][], after: [string, Value][]): string[] {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((path) => old.get(path) !== now.get(path));
}
