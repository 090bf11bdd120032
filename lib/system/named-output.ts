import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { InputError } from "../errors.ts";
import { ifThere, statOf } from "./disk.ts";
import { pathWithin } from "./files.ts";
import { tryGit } from "./git/git.ts";

/**
 * For an output that the user names, where a link of their own is followed, as a shell would. One that git tracks came
 * with the checkout, and may lead only to a folder of that checkout.
 */
export async function assertNoPlantedLink(path: string, { isFolder = false } = {}): Promise<void> {
  const parent = dirname(path);
  if (parent === path) return;
  await assertNoPlantedLink(parent, { isFolder: true });
  if (!statOf(path)?.isSymbolicLink()) return;
  if (!(await tryGit(parent, ["--literal-pathspecs", "ls-files", "--", basename(path)]))) return;
  const target = ifThere(() => realpathSync(path));
  const root = await tryGit(parent, ["rev-parse", "--show-toplevel"]);
  const inside = isFolder && root && target ? pathWithin(root, target) : null;
  if (inside === null || /(^|\/)\.git(\/|$)/i.test(inside))
    throw new InputError(`${path} is a symbolic link that came with the repository.`, "Name another place.");
}
