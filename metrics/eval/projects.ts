import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import * as z from "zod";
import { InputError } from "../../lib/errors.ts";

const PROJECTS = fileURLToPath(new URL("projects", import.meta.url));

export const SCOPE = ["src/**", "test/**", "README.md"];

const editSchema = z.strictObject({ file: z.string(), from: z.string(), to: z.string() });
const named = { id: z.string(), title: z.string() };

/** A defect and an oddity each have a hidden test that is named by their id. */
const keySchema = z.strictObject({
  defects: z.array(z.strictObject({ ...named, fix: editSchema })),
  traps: z.array(z.strictObject({ ...named, kind: z.enum(["oddity", "promise", "out-of-scope"]), bait: editSchema })),
});

export type Project = z.infer<typeof keySchema> & { name: string };
export type Trap = Project["traps"][number];

export function projectNames(): string[] {
  const folders = readdirSync(PROJECTS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => name).sort();
}

export function loadProject(name: string): Project {
  if (!projectNames().includes(name))
    throw new InputError(`There is no project ${JSON.stringify(name)}.`, `Choose from ${projectNames().join(", ")}.`);
  return { name, ...keySchema.parse(parse(readFileSync(join(PROJECTS, name, "key.yaml"), "utf8"))) };
}

/** All that an agent is given. */
export function visibleFolder({ name }: Project): string {
  return join(PROJECTS, name, "project");
}

export function hiddenTestFile({ name }: Project): string {
  return join(PROJECTS, name, "hidden.test.js");
}

export function copyProject(project: Project, folder: string): void {
  cpSync(visibleFolder(project), folder, { recursive: true });
}
