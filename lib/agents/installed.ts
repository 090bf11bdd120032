import { tmpdir } from "node:os";
import * as z from "zod";
import type { AgentSpec } from "../engine/state/agent-spec.ts";
import type { Failure } from "../engine/state/replies.ts";
import { runProcess } from "../system/process/run-process.ts";
import { listSome } from "../text.ts";
import { clientOf } from "./client-table.ts";
import { CLAUDE_CODE, childArgs } from "./clients/claude-args.ts";
import { crashOf, eventsLike, runClient } from "./clients/client-process.ts";
import { installHint, matchName } from "./names.ts";
import type { AgentCall } from "./types.ts";

const START_TIMEOUT_MS = 60_000;

export interface Installed {
  agents: string[];
  skills: string[];
}

export type LookupOptions = Pick<AgentCall, "pluginDirs" | "untrusted"> & { cwd: string };

const names = z.array(z.object({ name: z.string() }).transform(({ name }) => name));
const listingEvent = z.object({ response: z.object({ response: z.object({ agents: names, commands: names }) }) });

/** Null if the program is not on the PATH or cannot run. */
export async function findClient(name: string): Promise<{ version: string } | null> {
  const { exitCode, stdout } = await runProcess({
    command: [name, "--version"],
    cwd: tmpdir(),
    timeoutMs: START_TIMEOUT_MS,
    maxOutputBytes: 10_000,
  });
  return exitCode === 0 ? { version: /\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? "unknown" } : null;
}

/** The agents and skills that Claude Code has in a folder. It calls no model and needs no login. */
export async function listInstalled(options: LookupOptions): Promise<Installed | Failure> {
  const request = { type: "control_request", request_id: "1", request: { subtype: "initialize" } };
  const run = await runClient(
    CLAUDE_CODE,
    [...childArgs(options), "--input-format=stream-json", "--strict-mcp-config"],
    {
      cwd: options.cwd,
      input: `${JSON.stringify(request)}\n`,
      timeoutMs: START_TIMEOUT_MS,
    },
  );
  const listing = eventsLike(listingEvent, run.events)[0]?.response.response;
  return listing
    ? { agents: listing.agents, skills: listing.commands }
    : (run.interruption ?? crashOf(CLAUDE_CODE, run));
}

/** The specs with their names completed, or the first that cannot run and why. Each client starts at most once. */
export async function resolveInstalled(
  specs: readonly AgentSpec[],
  options: LookupOptions,
): Promise<AgentSpec[] | { spec: AgentSpec; message: string }> {
  const needsListing = specs.some(({ name }) => name);
  const programs = [...new Set(specs.flatMap((spec) => clientOf(spec)?.program ?? []))];
  const [listing, ...found] = await Promise.all([
    needsListing ? listInstalled(options) : null,
    // A listing that fails is reported for the agent or skill that needed it.
    ...programs.map((program) => (needsListing && program === CLAUDE_CODE) || findClient(program.command)),
  ]);

  const resolved: AgentSpec[] = [];
  for (const spec of specs) {
    const missing = programs.find((program, index) => program === clientOf(spec)?.program && !found[index]);
    if (missing) return { spec, message: `${missing.title} is not installed, or cannot start. ${missing.install}` };
    const completed = listing && spec.name ? ("cause" in listing ? listing : completeName(spec, listing)) : spec;
    if ("message" in completed) return { spec, message: completed.message };
    resolved.push(completed);
  }
  return resolved;
}

function completeName(spec: AgentSpec, installed: Installed): AgentSpec | { message: string } {
  const { name = "" } = spec;
  const [kind, other] = spec.kind === "agent" ? (["agent", "skill"] as const) : (["skill", "agent"] as const);
  const matches = matchName(name, installed[`${kind}s`]);
  if (matches.length > 1) return { message: `The ${kind} ${name} could be ${listSome(matches)}. Give its whole name.` };
  if (matches[0]) return { ...spec, name: matches[0] };

  const instead = matchName(name, installed[`${other}s`]).map((match) => `${other}:${match}`);
  const article = { agent: "an agent", skill: "a skill" };
  return instead.length > 0
    ? { message: `${name} is ${article[other]}, not ${article[kind]}. Give it as ${instead.join(" or ")}.` }
    : { message: `The ${kind} ${name} is not installed. ${installHint({ kind, name })}` };
}
