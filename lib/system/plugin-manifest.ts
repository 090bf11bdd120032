import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { cleanText } from "../text.ts";

export function pluginManifest(folder: string): string {
  return posix.join(folder, ".claude-plugin/plugin.json");
}

export function marketplaceManifest(folder: string): string {
  return posix.join(folder, ".claude-plugin/marketplace.json");
}

/** A folder and each one above it, up to the root, which is `.`. */
export function foldersUpFrom(folder: string): string[] {
  return folder === "." ? [folder] : [folder, ...foldersUpFrom(posix.dirname(folder))];
}

/** The folder of the Claude Code plugin that holds `folder`, both from the repository's root. */
export function enclosingPlugin(root: string, folder: string): string | null {
  return foldersUpFrom(folder).find((candidate) => existsSync(join(root, pluginManifest(candidate)))) ?? null;
}

export const entrySchema = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  source: z.unknown().optional(),
});

export function manifestIn(text: string | null | undefined): z.infer<typeof entrySchema> {
  return entrySchema.safeParse(parse(cleanText(text ?? ""))).data ?? {};
}
