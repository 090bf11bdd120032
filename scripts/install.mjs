// Installs each named package folder unless its lock file is already installed. Plain JavaScript: nothing is installed yet.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

for (const folder of process.argv.slice(2)) {
  const lock = createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .digest("hex");
  const stamp = join(folder, "node_modules", ".installed-lock");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) continue;
  execSync("npm ci --include=dev --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
  writeFileSync(stamp, lock);
}
