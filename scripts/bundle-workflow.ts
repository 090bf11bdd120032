import { build, type Plugin } from "esbuild";
import { meta } from "../workflows/meta.ts";

const MOST_BYTES = 524_288;

const sandboxOnly: Plugin = {
  name: "sandbox",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
      // lib/text.ts passes on shlex, which is pure.
      if (kind === "entry-point" || path === "shlex") return null;
      const text = `The workflow's sandbox has no I/O and no packages, so it cannot import "${path}". Use \`import type\`, move what you need to a file without that import, or do the work in the hook.`;
      return { errors: [{ text }] };
    });
  },
};

/** A script as the Workflow tool takes it: the meta statement, one readable bundle, and a return. */
export async function bundleWorkflow(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: "iife",
    globalName: "workflow",
    platform: "neutral",
    mainFields: ["main"],
    preserveSymlinks: true,
    target: "es2022",
    plugins: [sandboxOnly],
    logLevel: "silent",
  });
  const script = [
    `export const meta = ${JSON.stringify(meta, null, 2)};\n`,
    "// Built from workflows/improve.ts by `npm run bundle`. Edit that file, not this one.",
    outputFiles[0]?.text,
    "return await workflow.improve();\n",
  ].join("\n");
  assertLoadable(script);
  return script;
}

/** The host answers a script that breaks these rules with "not found", or fails in mid-run. */
function assertLoadable(script: string): void {
  const bytes = Buffer.byteLength(script);
  if (bytes > MOST_BYTES) {
    throw new Error(`The workflow is ${bytes} bytes, and the host takes ${MOST_BYTES}. Move code or text to the hook.`);
  }
  const lines = script.split("\n");
  const control = lines.find((line) => /(?!\t)\p{Cc}/u.test(line));
  if (control) {
    throw new Error(`The workflow holds a control byte in ${JSON.stringify(control)}. Write it as an escape.`);
  }
  const absent = lines.find((line) =>
    /\b(Date\.now\(|new Date\(\)|Math\.random\(|process\.\w|structuredClone\()/.test(line),
  );
  if (absent) throw new Error(`The workflow's sandbox cannot run \`${absent.trim()}\`. Do that in the hook.`);
}
