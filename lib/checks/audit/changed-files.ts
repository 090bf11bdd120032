import type { FileChange, Hunk, Snapshot } from "../../engine/state/tree-facts.ts";
import { cleanText } from "../../text.ts";
import type { CheckContext } from "../types.ts";
import type { AuditRequest } from "./request.ts";

/** A file that the loop changed, against how it was before its first change. */
export interface ChangedFile {
  path: string;
  status: FileChange["status"];
  before: Snapshot;
  /** Undefined on a side where it is absent or not text. */
  oldText: string | undefined;
  newText: string | undefined;
  hunks: readonly Hunk[];
}

/** Leaves out the files that are back as they were, and protected ones, which are the guard's business. */
export async function loadChanges(context: CheckContext, changed: AuditRequest["changed"]): Promise<ChangedFile[]> {
  const { tree, current } = context;
  const clean = (text: string | undefined) => text && cleanText(text);
  const files: ChangedFile[] = [];
  for (const before of new Map([...changed.values()].map((snapshot) => [snapshot.id, snapshot])).values()) {
    const changes = (await tree.compare(before, current)).files.filter(
      (change) => changed.get(change.path)?.id === before.id && !change.protected,
    );
    if (changes.length === 0) continue;
    const paths = changes.map(({ path }) => path);
    const oldTexts = await tree.read(before, paths);
    const newTexts = await tree.read(current, paths);
    const hunks = await tree.hunks(before, current, paths);
    for (const { path, status } of changes) {
      const [oldText, newText] = [clean(oldTexts.get(path)), clean(newTexts.get(path))];
      files.push({ path, status, before, oldText, newText, hunks: hunks.get(path) ?? [] });
    }
  }
  return files.sort((one, other) => (one.path < other.path ? -1 : 1));
}
