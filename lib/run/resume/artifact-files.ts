import * as z from "zod";
import { InputError } from "../../errors.ts";
import { hideFromGit } from "../../store/save.ts";
import { pathWithin } from "../../system/files.ts";
import { trackedFiles } from "../../system/git/listings.ts";
import { obstacleAbove, removeInside, writeInside } from "../../system/inside.ts";
import { listSome } from "../../text.ts";

export const manifestSchema = z.object({
  format: z.literal("code-improver-artifact-1"),
  /** What the patch applies to; null in a repository with no commit. */
  base_commit: z
    .string()
    .regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/)
    .nullable(),
  patch_sha256: z.string(),
  /** Files that differ from the baseline but are not in the patch: protected, too large, or not the loop's work. */
  left_out: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** The folder may hold what was downloaded, so a link in it is replaced and never written through. */
export function writeFiles(folder: string, files: Iterable<readonly [string, string | Buffer]>): void {
  for (const [name, content] of files) {
    const obstacle = obstacleAbove(folder, name);
    if (obstacle) removeInside(folder, obstacle);
    writeInside(folder, name, content);
  }
}

/** An artifact inside the working tree must not count as code: it would be reviewed, and the tree would never be the same. */
export async function keepOutOfTree(root: string, folder: string): Promise<void> {
  const inside = pathWithin(root, folder);
  if (inside === null) return;
  if (inside === "." || (await trackedFiles(root, inside)).length > 0)
    throw new InputError(`${folder} holds files of the project.`, "Give the artifact a folder of its own.");
  hideFromGit(root, folder);
}

export function leftOutNotes({ left_out: paths }: Manifest): string[] {
  return paths.length === 0
    ? []
    : [`The patch lacks the changes to ${listSome(paths)}: each is protected, too large, or not the loop's work.`];
}
