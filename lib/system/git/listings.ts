import { splitNul } from "../names.ts";
import { type GitOptions, gitBytes } from "./git.ts";

async function listed(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return splitNul(await gitBytes(cwd, args, options));
}

/** A folder that is ignored whole is one entry, which ends in a slash. */
export function ignoredPaths(root: string): Promise<string[]> {
  return listed(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
}
