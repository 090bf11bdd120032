import type { Stats } from "node:fs";

/** Whether this process was started by a shell command in Claude Code's sandbox. Hooks never are. */
export function isSandboxed(): boolean {
  return process.env.SANDBOX_RUNTIME === "1";
}

/** On Linux, each sandboxed command has process ids of its own, and its processes end with it. */
export function hasOwnProcessIds(): boolean {
  return isSandboxed() && process.platform === "linux";
}

/**
 * While a sandboxed command runs, a stand-in blocks each missing dotfile that it must not create, such as `.bashrc`.
 * That is a device to the command, and an empty read-only file to everybody else.
 */
export function isPlaceholder(path: string, stats: Stats | undefined): boolean {
  if (!stats || !/(^|\/)\./.test(path)) return false;
  return stats.isCharacterDevice() || (stats.isFile() && stats.size === 0 && (stats.mode & 0o333) === 0);
}
