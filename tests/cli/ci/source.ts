import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createGunzip } from "node:zlib";
import { onTestFinished } from "vitest";
import { makeFolder, projectRoot } from "../../support/repo.ts";
import { cloneOf } from "./machines.ts";

/** This project as it would be published: a repository of the tracked files and the built bundles. */
export function publishedRepo() {
  const repo = makeFolder({}, "published-");
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: projectRoot, encoding: "utf8" }).split("\0");
  for (const path of [...tracked, "dist", "workflows/improve.js"]) {
    if (path && existsSync(join(projectRoot, path)))
      cpSync(join(projectRoot, path), repo.path(path), { recursive: true });
  }
  repo.git("init", "-q", "--template=");
  repo.commit();
  return repo;
}

/** A clone as Git for Windows makes it, under a path with a space and an accent, and with no node_modules. */
export function awkwardClone(repo) {
  return cloneOf(repo, "--config", "core.autocrlf=true");
}

/** An install that needed a registry would fail. */
export const OFFLINE_NPM = {
  npm_config_offline: "true",
  npm_config_registry: "http://127.0.0.1:0",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

/** The repository's URL on loopback, until the test ends. It speaks git's protocol version 2. */
export async function serveOverHttp(repo) {
  const server = createServer((request, response) => {
    const isGreeting = request.method === "GET";
    const flags = ["--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : [])];
    const git = spawn("git", ["upload-pack", ...flags, repo.root], {
      env: { ...process.env, GIT_PROTOCOL: "version=2" },
    });
    response.setHeader("content-type", `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`);
    if (!isGreeting) (request.headers["content-encoding"] ? request.pipe(createGunzip()) : request).pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/code-improver.git`;
}
