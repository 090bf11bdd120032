import { posix } from "node:path";
import { splitNul } from "../names.ts";
import { gitBytes } from "./git.ts";

const MOST_LINKS = 8;

/** The files of a commit or a snapshot, by path. */
export interface FileTree {
  files: ReadonlyMap<string, { object: string; isLink?: boolean }>;
  contentOf(object: string): Promise<Buffer>;
}

export async function committedTree(root: string, commit: string): Promise<FileTree> {
  const entries = splitNul(await gitBytes(root, ["ls-tree", "-r", "-z", commit])).flatMap((entry) => {
    const [, mode, object = "", path = ""] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return mode ? [[path, { object, isLink: mode === "120000" }] as const] : [];
  });
  return { files: new Map(entries), contentOf: (object) => gitBytes(root, ["cat-file", "blob", object]) };
}

/** The file that a path leads to. Null if that is no file of the tree, or the way there passes a barred path. */
export async function readThroughLinks(
  tree: FileTree,
  start: string,
  isBarred: (path: string) => boolean,
): Promise<{ path: string; bytes: Buffer } | null> {
  let path = posix.normalize(start);
  for (let links = 0; links <= MOST_LINKS; links += 1) {
    const file = tree.files.get(path);
    if (!file || isBarred(path)) return null;
    const bytes = await tree.contentOf(file.object);
    if (!file.isLink) return { path, bytes };
    if (posix.isAbsolute(bytes.toString())) return null;
    path = posix.join(posix.dirname(path), bytes.toString());
  }
  return null;
}
