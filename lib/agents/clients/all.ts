// The table of clients. Each is exported under the word that starts its SPEC.
export { agent, claude, skill } from "./claude.ts";
export { codex } from "./codex.ts";
export { command } from "./command.ts";
