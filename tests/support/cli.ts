import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { makeFolder, projectRoot } from "./repo.ts";

export const cliPath = join(projectRoot, "dist", "cli.js");

/** The built command line, in a folder. Await it for `exitCode`, `stdout` and `stderr`, or keep it to signal it. */
export function cli(cwd, args, options = {}) {
  return execa(process.execPath, [cliPath, ...args], { cwd, reject: false, input: "", ...options });
}

/** `run <target> --json`: the result, with the exit code and the progress beside its keys. */
export async function run(repo, args, { target = "src", ...options } = {}) {
  const { stdout, stderr, exitCode } = await cli(repo.root, ["run", target, "--json", ...args], options);
  return { ...JSON.parse(stdout), exitCode, stderr };
}

export function ledgerOf(repo, folder = "src") {
  return JSON.parse(repo.read(`.code-improver/${folder}/ledger.json`));
}

/**
 * A `command:` agent made from a function, which runs in a process of its own and so can close over nothing: pass it
 * `data` instead. It gets the request plus `call` (from 1), `data`, `fs`, `read`, `write`, `edit` and `sh`, and
 * returns its reply.
 */
export function scripted(behave, data = null) {
  const folder = makeFolder({}, "agent-");
  const log = folder.path("requests.jsonl");
  folder.write({
    "agent.cjs": `
      const fs = require("node:fs");
      const request = JSON.parse(fs.readFileSync(0, "utf8"));
      const log = ${JSON.stringify(log)};
      fs.appendFileSync(log, JSON.stringify(request) + "\\n");
      const call = fs.readFileSync(log, "utf8").trim().split("\\n").length;
      const read = (path) => fs.readFileSync(path, "utf8");
      const write = (path, text) => {
        fs.mkdirSync(require("node:path").dirname(path), { recursive: true });
        fs.writeFileSync(path, text);
      };
      const edit = (path, from, to) => write(path, read(path).replace(from, to));
      const sh = (line) => require("node:child_process").execSync(line, { encoding: "utf8" });
      Promise.resolve((${behave})({ ...request, call, data: ${JSON.stringify(data)}, fs, read, write, edit, sh })).then(
        (reply) => reply && console.log(JSON.stringify(reply)),
      );`,
  });
  const line = `node ${folder.path("agent.cjs")}`;
  const requests = () =>
    existsSync(log)
      ? readFileSync(log, "utf8")
          .split("\n")
          // What follows the last line break is still being written.
          .slice(0, -1)
          .map((one) => JSON.parse(one))
      : [];
  return { spec: `command:${line}`, line, requests };
}

/** Reports each line of `file` that holds BUG, and rules on what is pending by whether its line still does. */
export function bugReviewer(file = "src/a.js") {
  return scripted(({ findings, read, data }) => {
    const lines = read(data).split("\n");
    const isOpen = ({ title }) => lines.some((text) => text.trim() === title);
    return {
      findings: lines
        .map((text, index) => ({
          file: data,
          line: index + 1,
          class: "logic",
          severity: "major",
          title: text.trim(),
          evidence: "It says so.",
        }))
        .filter(({ title }) => title.includes("BUG") && !findings.some((pending) => pending.title === title)),
      rulings: findings.map((finding) => ({
        id: finding.id,
        ruling: isOpen(finding) ? "still-open" : "resolved",
        reason: "Read it.",
      })),
    };
  }, file);
}

/** Turns the BUG of each finding's line into OK. */
export function bugFixer() {
  return scripted(({ findings, edit }) => {
    for (const { file, title } of findings) edit(file, title, title.replace("BUG", "OK"));
    return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Mended." })) };
  });
}
