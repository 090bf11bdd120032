import { readFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";

/** A top-level `const` up to the semicolon that ends a line, whose value starts with zod or another schema. */
const SCHEMA = /^((?:export )?const \w+ =)(\s*(?:\{ \w+: )?(?:z|\w+Schema)\s*\..*?);$/gms;

/** Building a schema has no side effect, but esbuild cannot know that, and would keep every one and zod with them. */
const dropUnusedSchemas: Plugin = {
  name: "drop-unused-schemas",
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace(SCHEMA, "$1 /* @__PURE__ */ (() => ($2))();"),
    }));
    // Only the full command makes these imports, and esbuild would keep all that they reach.
    onResolve({ filter: /\.ts$/ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : null));
  },
};

// CommonJS and one file, since Node starts that soonest.
await build({
  entryPoints: ["lib/cli/status/quick.ts"],
  outfile: "dist/status.cjs",
  bundle: true,
  minify: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  preserveSymlinks: true,
  plugins: [dropUnusedSchemas],
  legalComments: "none",
  logLevel: "warning",
});
