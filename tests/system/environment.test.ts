import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { runProcess } from "../../lib/system/process/run-process.ts";
import { makeFolder, makeRepo, projectRoot } from "../support/repo.ts";

afterEach(() => vi.unstubAllEnvs());

async function environmentOfChild(cwd, env = {}) {
  const command = [process.execPath, "-p", "JSON.stringify(process.env)"] as const;
  return JSON.parse((await runProcess({ command, cwd, env, timeoutMs: 60_000, maxOutputBytes: 1e6 })).stdout);
}

test("a child gets none of the variables by which git names a repository, and keeps the user's settings", async () => {
  const { root, git } = makeRepo();
  const settings = ["GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_NO_REPLACE_OBJECTS"];
  const local = git("rev-parse", "--local-env-vars").split("\n");
  const naming = local.filter((name) => !settings.includes(name));
  for (const name of [...naming, "GIT_SSH_COMMAND"]) vi.stubEnv(name, "inherited");

  const env = await environmentOfChild(root);

  expect(naming).toContain("GIT_DIR");
  expect(naming.filter((name) => name in env)).toEqual([]);
  expect(env.GIT_SSH_COMMAND).toBe("inherited");
});

test("a child's PWD is its own folder, and a caller can add and take out variables", async () => {
  const { root } = makeFolder();
  vi.stubEnv("UNWANTED", "1");
  const env = await environmentOfChild(root, { UNWANTED: undefined, WANTED: "1" });
  expect([env.PWD, env.UNWANTED, env.WANTED]).toEqual([root, undefined, "1"]);
});

test("every module that starts a process takes its environment from one place", () => {
  const read = (path) => readFileSync(join(projectRoot, path), "utf8");
  const others = readdirSync(join(projectRoot, "lib"), { recursive: true })
    .map((path) => `lib/${path}`)
    // A probe runs inside a check, whose environment is clean already.
    .filter((path) => path.endsWith(".ts") && !path.includes("probes"))
    .filter((path) => /from "(node:child_process|execa)"/.test(read(path)) && !read(path).includes("childEnvironment("))
    .map((path) => path.replaceAll("\\", "/"));
  // These two only ask the system about processes.
  expect(others.sort()).toEqual(["lib/system/process/identity.ts", "lib/system/process/kill-tree.ts"]);
});
