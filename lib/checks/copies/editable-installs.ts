import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { pathWithin } from "../../system/files.ts";
import { isVirtualenv } from "./dependencies.ts";

/** How `pip install -e` ties Python to the user's tree. Paths are from its root. */
export interface EditableInstalls {
  /** Folders whose twins in a copy must come first on Python's path. */
  importRoots: string[];
  /** Folders that are imported under another name, which no path can redirect. */
  leadingBack: string[];
}

export async function findEditableInstalls(root: string, dependencies: readonly string[]): Promise<EditableInstalls> {
  const active = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap((folder) => folder || []);
  const environments = [...dependencies.map((path) => join(root, path)), ...active].filter(isVirtualenv);
  const found: EditableInstalls = { importRoots: [], leadingBack: [] };
  for (const file of (await Promise.all(environments.map(pointerFiles))).flat()) {
    for (const { name, path } of pointersIn(file, await readFile(file, "utf8").catch(() => ""))) {
      const inner = isAbsolute(path) ? pathWithin(root, path) : null;
      if (inner === null) continue;
      if (name === null) found.importRoots.push(inner);
      else if (name === basename(inner, ".py")) found.importRoots.push(dirname(inner));
      else found.leadingBack.push(inner);
    }
  }
  // The install may be in an environment that we cannot see, such as Poetry's.
  if (found.importRoots.length === 0 && ["pyproject.toml", "setup.py"].some((name) => existsSync(join(root, name)))) {
    found.importRoots.push(existsSync(join(root, "src")) ? "src" : ".");
  }
  return found;
}

/** Whether a virtualenv imports code from the tree around it. */
export async function pointsInto(root: string, environment: string): Promise<boolean> {
  const isOwnCode = (path: string) =>
    isAbsolute(path) && pathWithin(root, path) !== null && pathWithin(environment, path) === null;
  for (const file of await pointerFiles(environment)) {
    if (pointersIn(file, await readFile(file, "utf8").catch(() => "")).some(({ path }) => isOwnCode(path))) return true;
  }
  return false;
}

async function pointerFiles(environment: string): Promise<string[]> {
  const list = async (folder: string) => (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  const libraries = [...(await list(join(environment, "lib"))), join(environment, "Lib")];
  const files = await Promise.all(libraries.map((library) => list(join(library, "site-packages"))));
  return files.flat().filter((file) => /\.pth$|^_.*editable.*\.py$/.test(basename(file)));
}

/** A .pth file lists folders to search; an import hook pairs a module's name with its path. */
function pointersIn(file: string, text: string): { name: string | null; path: string }[] {
  if (file.endsWith(".pth")) return text.split("\n").map((line) => ({ name: null, path: line.trim() }));
  return [...text.matchAll(/'([\w.]+)'[:,] '([^']+)'/g)].map(([, name = "", path = ""]) => ({
    name,
    path: path.replaceAll("\\\\", "\\"),
  }));
}
