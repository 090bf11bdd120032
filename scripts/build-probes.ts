import { cpSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";

// What a check's own processes load. Each is one file, left readable since it shows in the user's stack traces.
const SOURCE = "lib/checks/runners/probes";
const shared: BuildOptions = {
  outdir: "dist/probes",
  bundle: true,
  platform: "node",
  target: "node14",
  logLevel: "warning",
};

await build({
  ...shared,
  entryPoints: ["preload", "jest-reporter", "go", "cargo", "libtest"].map((name) => `${SOURCE}/${name}.ts`),
  format: "cjs",
  outExtension: { ".js": ".cjs" },
});
await build({ ...shared, entryPoints: [`${SOURCE}/vitest-loader.ts`], format: "esm", outExtension: { ".js": ".mjs" } });
for (const name of ["shim.sh", "plain-node.sh"]) cpSync(`${SOURCE}/${name}`, `dist/probes/${name}`);
cpSync(`${SOURCE}/python`, "dist/probes/python", { recursive: true, filter: (path) => !path.includes("__pycache__") });
