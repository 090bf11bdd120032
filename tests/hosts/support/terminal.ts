import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { poll } from "../../../lib/system/poll.ts";
import { identify, isAlive } from "../../../lib/system/process/identity.ts";
import { type HostRun, runInHost } from "./run-claude.ts";

/** Claude Code's own terminal, in a tmux server that nothing else uses. */
export async function openTerminal(args: string[], { cwd, env }: HostRun & { env: { HOME: string } }) {
  const welcomed = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(env.HOME, ".claude.json"), JSON.stringify(welcomed));
  const tmux = async (...words: string[]) => {
    const options = { cwd, env: { ...env, LANG: "C.UTF-8" } };
    const { failed, message, stdout } = await runInHost("tmux", ["-S", join(env.HOME, "tmux"), ...words], options);
    if (failed) throw new Error(message);
    return stripVTControlCharacters(stdout);
  };
  const screen = () => tmux("capture-pane", "-p", "-J");
  const press = (...keys: string[]) => tmux("send-keys", ...keys);

  /** The first screen that matches. */
  async function until(wanted: RegExp): Promise<string> {
    let shown = "";
    const matches = async () => {
      shown = await screen();
      return wanted.test(shown);
    };
    if (!(await poll(matches, 400, 90_000))) throw new Error(`${wanted} never came. The screen:\n${shown}`);
    return shown;
  }

  /** Takes a dialog's selected option. The host ignores keys for a moment after it opens one. */
  async function choose(dialog: RegExp): Promise<void> {
    await until(dialog);
    await sleep(1000);
    await press("Enter");
  }

  async function say(line: string): Promise<void> {
    await press("-l", line);
    await until(new RegExp(`❯\\s${line.slice(0, 12).replace(/\W/g, ".")}`));
    await press("Enter");
  }

  await tmux("new-session", "-d", "-x", "160", "-y", "150", "claude", ...args);
  const claude = identify(Number(await tmux("display-message", "-p", "#{pane_pid}")));

  /** It writes to its home as it leaves, so that cannot be deleted before. */
  async function close(): Promise<void> {
    await tmux("kill-server");
    await poll(() => !isAlive(claude), 100, 30_000);
  }

  await until(/❯/);
  return { screen, press, until, choose, say, close };
}
