import { resolve } from "node:path";
import * as z from "zod";
import type { AgentReply } from "../engine/state/replies.ts";
import { pathWithin } from "../system/files.ts";
import { listSome } from "../text.ts";
import { usesOf } from "./clients/claude-events.ts";
import { eventsLike } from "./clients/client-process.ts";
import { codexProtects } from "./clients/protected-paths.ts";

const EDITING = ["Edit", "Write", "NotebookEdit"];
const denials = z.object({
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()) })),
});
/** A transcript has no list of denials, only what the agent was told. After its first sentence that may quote code. */
const DENIED = /^[^.\n]*(?:permission|denied|doesn't want to proceed)/i;

/** The files that Claude Code kept an agent from editing, from its events or its transcript. */
export function deniedByClaude(events: unknown[]): string[] {
  const pathIn = (input: Record<string, unknown>) => String(input.file_path ?? input.notebook_path);
  const uses = EDITING.flatMap((tool) => usesOf(tool, events));
  const listed = eventsLike(denials, events).at(-1)?.permission_denials;
  const denied = listed
    ? listed.filter(({ tool_name }) => EDITING.includes(tool_name)).map(({ tool_input }) => tool_input)
    : uses.filter(({ result }) => result?.is_error && DENIED.test(result.content)).map(({ input }) => input);
  const edited = uses.filter(({ result }) => result?.is_error === false).map(({ input }) => pathIn(input));
  return denied.map(pathIn).filter((path) => !edited.includes(path));
}

const failedPatch = z.object({
  item: z.object({ status: z.literal("failed"), changes: z.array(z.object({ path: z.string() })) }),
});
const commandOutput = z.object({ item: z.object({ aggregated_output: z.string() }) });
const READ_ONLY = /read-only file system|operation not permitted/i;

/** Codex lists no denials. Its sandbox shows as a patch that failed, or in what a command printed. */
export function deniedByCodex(events: unknown[], root: string): string[] {
  const failed = [
    ...eventsLike(failedPatch, events).flatMap(({ item }) => item.changes.map(({ path }) => path)),
    ...eventsLike(commandOutput, events).flatMap(({ item }) =>
      // Programs put the path before the error or after it, so each word of the line is tried.
      item.aggregated_output.split("\n").flatMap((line) => (READ_ONLY.test(line) ? line.split(/[\s'"‘’:]+/) : [])),
    ),
  ];
  // Other patches fail for other reasons, and git's own files are no part of a fix.
  return inTree(failed, root).filter((path) => codexProtects(path) && !path.startsWith(".git/"));
}

function inTree(paths: readonly string[], root: string): string[] {
  return [...new Set(paths.flatMap((path) => pathWithin(root, resolve(root, path)) ?? []))];
}

/** Files outside the tree are left out, since no fix needs them. */
export function withDenied(reply: AgentReply, paths: readonly string[], root: string): AgentReply {
  const denied = inTree(paths, root);
  if (denied.length === 0) return reply;
  if (reply.kind === "fix") return { ...reply, denied };
  if (reply.kind !== "failure") return reply;
  return { ...reply, message: `${reply.message} It had been denied the edit of ${listSome(denied)}.` };
}
