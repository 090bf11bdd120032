import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { makeFolder, projectRoot } from "../support/repo.ts";

const modules = join(import.meta.dirname, "node_modules");
const rustup = join(userInfo().homedir, ".rustup");

export const toolEnv = {
  PATH: [join(modules, ".bin"), join(projectRoot, "node_modules", ".bin"), process.env.PATH].join(delimiter),
  NO_COLOR: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  // Compiling Go's own library takes longer than all these tests.
  GOCACHE: join(modules, ".cache", "go"),
  GOTOOLCHAIN: "local",
  npm_config_update_notifier: "false",
  ...(existsSync(rustup) && { RUSTUP_HOME: rustup }),
};

/** A project that can load the real runners. Its path has a space. */
export function makeProject(files) {
  const folder = makeFolder(files, "my project-");
  mkdirSync(folder.path("node_modules"), { recursive: true });
  for (const name of ["jest-junit", "tape", "mocha"])
    symlinkSync(join(modules, name), folder.path(`node_modules/${name}`));
  symlinkSync(join(projectRoot, "node_modules", "vitest"), folder.path("node_modules/vitest"));
  return folder;
}

export function copyOf(project) {
  const copy = makeFolder({}, "copy-");
  cpSync(project.root, copy.root, { recursive: true, filter: (path) => path !== project.path("target") });
  return copy;
}

export function siteOf({ root }, { env = {}, report = null } = {}) {
  const launch = async ({ command, cwd, env, onStdout }) => {
    const [file, ...args] = "shell" in command ? ["/bin/sh", "-c", command.shell] : command;
    const child = spawn(file, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    let output = "";
    const keep = (chunk) => {
      output = (output + chunk).slice(-20_000);
    };
    child.stdout.on("data", onStdout).on("data", keep);
    child.stderr.on("data", keep);
    const [exitCode] = await once(child, "close");
    return { exitCode, output };
  };
  return { root, env: { ...toolEnv, ...env }, report, launch };
}

/** Each result as "status file name", sorted. */
export function listed({ tests }) {
  return tests.map(({ status, file, path }) => [status, file, path.at(-1)].filter(Boolean).join(" ")).sort();
}
