import coerce from "semver/functions/coerce.js";
import satisfies from "semver/functions/satisfies.js";
import manifest from "../../../package.json" with { type: "json" };
import { findClient, resolveInstalled } from "../../agents/installed.ts";
import type { Program } from "../../agents/types.ts";
import { type AgentSpec, formatSpec } from "../../engine/state/agent-spec.ts";
import { gitVersion } from "../../system/git/repository.ts";
import { runProcess } from "../../system/process/run-process.ts";
import { absent, type Check, failed, ok } from "./check.ts";

/** The first to honour GIT_CONFIG_GLOBAL, which keeps the user's settings out of the snapshots. */
const OLDEST_GIT = "2.32";
const LOOKUP_TIMEOUT_MS = 10_000;

export const GH = {
  command: "gh",
  title: "gh",
  use: "pull requests on GitHub",
  install: "Install it from cli.github.com, and run `gh auth login`.",
};

export function checkNode(version = process.versions.node): Check {
  const wanted = manifest.engines.node;
  return satisfies(coerce(version) ?? version, wanted)
    ? ok("Node", version)
    : failed("Node", `${version} is too old. Install a version ${wanted}.`);
}

export async function checkGit(): Promise<Check[]> {
  const version = coerce(await gitVersion());
  if (version && satisfies(version, `>=${OLDEST_GIT}`)) return [ok("git", version.version)];
  return [failed("git", `${version ?? "Its version"} is too old. Install ${OLDEST_GIT} or later.`)];
}

export async function checkClient(
  program: Pick<Program, keyof typeof GH | "findFault">,
  isNeeded: boolean,
): Promise<Check> {
  const { command, title: name, use, install } = program;
  const found = await findClient(command);
  const fault = found && (await program.findFault?.());
  if (found) return fault ? failed(name, fault) : ok(name, found.version);
  return isNeeded
    ? failed(name, `not found, and needed for ${use}. ${install}`)
    : absent(name, `not found; only for ${use}`);
}

/** Asks Claude Code for its listing at most, which calls no model. A `command:` line is never run. */
export async function checkAgent(role: string, spec: AgentSpec, cwd: string, pluginDirs: readonly string[]) {
  const name = `${role} ${formatSpec(spec)}`;
  if (spec.command) return checkProgramOf(name, spec.command, cwd);
  const found = await resolveInstalled([spec], { cwd, pluginDirs, untrusted: false });
  return Array.isArray(found) ? ok(name, `installed as ${found.map(formatSpec).join()}`) : failed(name, found.message);
}

/** Whether the shell can find the line's first word, where that is a plain one. */
export async function checkProgramOf(name: string, line: string, cwd: string): Promise<Check> {
  const program = /^\s*([\w./][\w./@+-]*)(\s|$)/.exec(line)?.[1];
  if (!program || process.platform === "win32") return absent(name, "not tried, since only running it would tell");
  const { exitCode } = await runProcess({
    command: ["sh", "-c", 'command -v "$1"', "sh", program],
    cwd,
    timeoutMs: LOOKUP_TIMEOUT_MS,
    maxOutputBytes: 1000,
  });
  return exitCode === 0
    ? ok(name, `${program} is there; the line was not run`)
    : failed(name, `${program} was not found. Install it, or give its path from ${cwd}.`);
}
