import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

const project = fileURLToPath(new URL("..", import.meta.url));
const copy = mkdtempSync(join(tmpdir(), "flawed-cart-"));
cpSync(join(project, "examples", "flawed-cart"), copy, { recursive: true });

// `preferLocal` puts the pinned Biome on PATH.
const inCopy = execa({ cwd: copy, stdio: "inherit", preferLocal: true, localDir: project });

// Without the user's git settings, which may lack a name or demand a signature or a hook.
const setUp = inCopy({ env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" } });
await setUp`git -c init.defaultBranch=main init --quiet`;
await setUp`git add --all`;
await setUp`git -c user.name=Demo -c user.email=demo@example.com commit --quiet --message ${"Add a flawed cart"}`;

console.log(`Improving a copy of examples/flawed-cart in ${copy}\n`);
const run = await inCopy({ reject: false })(process.execPath, [
  join(project, "dist", "cli.js"),
  ...["run", "src"],
  ...["--reviewer", "command:biome lint --reporter=sarif src"],
  ...["--fixer", "command:biome lint --write src"],
  ...["--check", "node --test"],
]);

console.log("\nWhat the run changed:\n");
await inCopy`git --no-pager diff`;
process.exitCode = run.exitCode ?? 1;
