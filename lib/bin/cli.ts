#!/usr/bin/env node
import { createRequire } from "node:module";

const args = process.argv.slice(2);

/** A plain `status` is asked for often, by prompts and watchers too, so it has a small bundle of its own. */
async function isAnsweredQuickly(): Promise<boolean> {
  const [command, ...flags] = args;
  if (command !== "status" || flags.some((flag) => flag !== "--json")) return false;
  const { showQuickly }: typeof import("../cli/status/quick.ts") = createRequire(import.meta.url)("./status.cjs");
  return showQuickly(flags.length > 0);
}

if (!(await isAnsweredQuickly())) await (await import("../cli/main.ts")).main(args);
