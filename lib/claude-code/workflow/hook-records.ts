import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { resultSchema } from "../../engine/state/result.ts";
import { digest, privateRoot } from "../../store/ledger-address.ts";
import { homeRepository } from "../../store/locate.ts";
import { readIfPresent, writeAtomic } from "../../system/files.ts";
import type { Repository } from "../../system/snapshots/types.ts";
import { tryJson } from "../../text.ts";
import { relayRequestSchema } from "./relay-request.ts";

const KEPT_MS = 14 * 24 * 3_600_000;

const recordSchemas = {
  /** By token: when it was last given to a workflow, and then its run, or the result if that never started. */
  token: z.object({ at: z.string(), refused: resultSchema.nullable(), run: z.string().optional() }),
  /** By session and checksum: the request that a launch is about to give its relay. */
  request: relayRequestSchema,
  /** By session and arguments: the relay that began the latest such run. */
  begun: z.object({ agent: z.string(), run: z.string() }),
  /** By session and arguments: the host's task for the latest such launch. */
  launch: z.object({ task: z.string() }),
  /** By the host's task: the key of its launch. */
  task: z.object({ launch: z.string() }),
  /** By approved run: the shell lines that its fixer is told it may run. */
  checks: z.array(z.string()),
  /** By agent: the one ticket that it answers, and its tokens that the ledger has counted. */
  agent: z.object({ ticket: z.string(), tokens: z.number() }),
  /** By agent: the skills that it has invoked. */
  skills: z.array(z.string()),
};
type HookRecord = { [Kind in keyof typeof recordSchemas]: z.infer<(typeof recordSchemas)[Kind]> };
const SCHEMAS: { [Kind in keyof HookRecord]: z.ZodType<HookRecord[Kind]> } = recordSchemas;

/** What one short-lived hook process leaves for the next, and for `wait`. None of it is part of a run's record. */
export class HookRecords {
  private constructor(
    /** Written to. */
    readonly folder: string,
    private readonly earlier: string | null = null,
  ) {}

  static of(repository: Repository): HookRecords {
    return new HookRecords(join(privateRoot(repository), "host"));
  }

  /** Outside a repository they go to the temporary folder, so that a refused run leaves the user's folder as it was. */
  static async near(cwd: string): Promise<HookRecords> {
    const repository = await homeRepository(cwd).catch(() => null);
    const outside = join(
      tmpdir(),
      `code-improver-${digest(`${process.getuid?.()} ${realpathSync(cwd)}`).slice(0, 16)}`,
    );
    return repository ? new HookRecords(HookRecords.of(repository).folder, outside) : new HookRecords(outside);
  }

  read<Kind extends keyof HookRecord>(kind: Kind, key: string): HookRecord[Kind] | undefined {
    for (const folder of [this.folder, this.earlier]) {
      const text = folder && !isPlanted(folder) && readIfPresent(fileOf(folder, kind, key));
      if (text) return SCHEMAS[kind].safeParse(tryJson(text)).data;
    }
    return undefined;
  }

  write<Kind extends keyof HookRecord>(kind: Kind, key: string, record: HookRecord[Kind]): void {
    if (this.make()) writeAtomic(fileOf(this.folder, kind, key), JSON.stringify(record));
  }

  /** False if the folder cannot be had. A run that needs the store then fails on its own, with the remedy. */
  make(): boolean {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      return !isPlanted(this.folder);
    } catch {
      return false;
    }
  }

  exist(): boolean {
    return existsSync(this.folder) && !isPlanted(this.folder);
  }

  prune(): void {
    if (this.exist()) removeOlder(this.folder, KEPT_MS);
  }
}

export function removeOlder(folder: string, ageMs: number): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const written = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - written > ageMs) rmSync(path, { recursive: true, force: true });
  }
}

function fileOf(folder: string, kind: string, key: string): string {
  return join(folder, `${kind}-${digest(key).slice(0, 24)}.json`);
}

/** The temporary folder may be shared, and another user could have taken the name. */
function isPlanted(folder: string): boolean {
  const stat = dirname(folder) === resolve(tmpdir()) && lstatSync(folder, { throwIfNoEntry: false });
  return !!stat && (stat.isSymbolicLink() || stat.uid !== (process.getuid?.() ?? stat.uid));
}
