import { chmodSync, linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { namesIn, statOf } from "../disk.ts";
import { writeAtomic } from "../files.ts";
import { type GitOptions, gitBytes, gitStream, NOWHERE } from "../git/git.ts";

const onWindows = process.platform === "win32";

const CONFIG = `[core]
repositoryformatversion = 0
bare = true
filemode = ${!onWindows}
protectNTFS = ${onWindows}
protectHFS = false
longpaths = true
attributesFile = ${NOWHERE}
looseCompression = 1
[index]
version = 4
skipHash = true
`;

/** Outranks every `.gitattributes`, so that bytes are stored as they are. */
const ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n";

/** Safe to repeat, to race and to interrupt: HEAD, which makes it a repository, comes last. */
export function createStore(store: string): void {
  if (statOf(join(store, "HEAD"))) return;
  mkdirSync(store, { recursive: true, mode: 0o700 });
  chmodSync(store, 0o700);
  for (const folder of ["objects/pack", "refs", "info", "records", "baselines", "scratch"]) {
    mkdirSync(join(store, folder), { recursive: true });
  }
  const files = { config: CONFIG, "info/attributes": ATTRIBUTES, HEAD: "ref: refs/heads/none\n" };
  for (const [name, text] of Object.entries(files)) writeAtomic(join(store, name), text);
}

/** Hard links spare us storing committed files again, and outlive the user's `git gc`. */
export function linkObjects(store: string, commonDir: string): void {
  const source = join(commonDir, "objects");
  for (const folder of namesIn(source).filter((name) => /^([0-9a-f]{2}|pack)$/.test(name))) {
    const [from, to] = [join(source, folder), join(store, "objects", folder)];
    mkdirSync(to, { recursive: true });
    const present = new Set(namesIn(to));
    const wanted = namesIn(from).filter((name) => /^([0-9a-f]{38}|\w+-[0-9a-f]{40}\.(pack|idx))$/.test(name));
    for (const name of wanted.filter((name) => !present.has(name))) {
      try {
        linkSync(`${from}/${name}`, `${to}/${name}`);
      } catch {
        // Without the link, git stores the content itself.
      }
    }
  }
}

export interface StoreCall extends Pick<GitOptions, "input" | "settings"> {
  /** For the commands that look at files. */
  work?: { root: string; index: string };
  /** Where new objects go, if not into the store. */
  objects?: string;
}

function optionsFor(store: string, { input, settings, work, objects }: StoreCall): GitOptions {
  const env = {
    GIT_DIR: store,
    GIT_WORK_TREE: work?.root,
    GIT_INDEX_FILE: work?.index,
    GIT_OBJECT_DIRECTORY: objects,
    GIT_CONFIG_GLOBAL: NOWHERE,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: undefined,
    GIT_CONFIG_PARAMETERS: undefined,
    GIT_ATTR_NOSYSTEM: "1",
    GIT_FLUSH: "0",
  };
  return { input, settings, env };
}

/** Runs git on the store, with none of the user's settings. */
export function storeGit(store: string, args: readonly string[], call: StoreCall = {}): Promise<Buffer> {
  return gitBytes(call.work?.root ?? store, args, optionsFor(store, call));
}

export function storeStream(store: string, args: readonly string[], call: StoreCall = {}): AsyncIterable<Buffer> {
  return gitStream(store, args, optionsFor(store, call));
}
