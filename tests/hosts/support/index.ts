export { type AnthropicRequest, startAnthropic } from "./anthropic.ts";
export { type HostOptions, hostEnv, reviewKit } from "./clients.ts";
export { type OpenAiRequest, startOpenAi } from "./openai.ts";
export { runClaude, runInHost } from "./run-claude.ts";
export { type Answer, hang, httpError, inTurn, type Script, TURN_USAGE, useTool } from "./scripted-server.ts";
export { openTerminal } from "./terminal.ts";
