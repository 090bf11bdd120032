import * as z from "zod";
import { type Failure, failure } from "../../engine/state/replies.ts";
import type { ProcessRequest } from "../../system/process/run-process.ts";
import { tryJson } from "../../text.ts";
import type { Program } from "../types.ts";
import { quote, runClient } from "./client-process.ts";

/** The other ways in which Codex acts outside its sandbox. Plugins bring servers of their own. */
const OUTSIDE_TOOLS = ["features.plugins=false", "features.apps=false", 'web_search="disabled"'];

const serversSchema = z.array(z.object({ name: z.string() }));

/**
 * The settings that switch off the user's MCP servers, which run outside the sandbox with the user's credentials.
 * Codex merges tables, so each must be named; and leaving out the whole config would lose the model's provider.
 */
export async function withoutOutsideTools(
  codex: Program,
  request: Omit<ProcessRequest, "command" | "maxOutputBytes">,
): Promise<string[] | Failure> {
  const settings = OUTSIDE_TOOLS.map((setting) => `--config=${setting}`);
  const run = await runClient(codex, ["mcp", "list", "--json", ...settings], request);
  if (run.interruption) return run.interruption;
  const servers = run.exitCode === 0 ? serversSchema.safeParse(tryJson(run.stdout)).data : undefined;
  if (!servers) {
    const said = quote(run.stderr || "it printed no list");
    return failure(
      "unavailable",
      `Codex could not list its MCP servers, which must be off for someone else's code: ${said} Check that \`codex mcp list --json\` works, or use --reviewer claude.`,
    );
  }
  const entries = servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`);
  return [...settings, `--config=mcp_servers={${entries.join(",")}}`];
}
