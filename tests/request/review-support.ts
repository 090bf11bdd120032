import { setTimeout as sleep } from "node:timers/promises";
import { cli, scripted } from "../support/cli.ts";

/** A command with `--json`: the result, with the exit code and the progress beside its keys. */
export async function resultOf(repo, args, options = {}) {
  const { stdout, stderr, exitCode } = await cli(repo.root, [args[0], "--json", ...args.slice(1)], options);
  return { ...JSON.parse(stdout), exitCode, stderr };
}

/** Reports each added line of its part of the diff that holds BUG, and rules by whether the file still holds it. */
export function diffReviewer() {
  return scripted(({ prompt, findings: pending, read }) => {
    const findings = [];
    let [file, line] = ["", 0];
    for (const text of prompt.split("## The last change")[0].split("\n")) {
      if (text.startsWith("+++ b/")) file = text.slice(6).trim();
      else if (text.startsWith("@@ ")) line = Number(/\+(\d+)/.exec(text)[1]);
      else if (/^[ +]/.test(text)) {
        const title = text.slice(1);
        const severity = title.includes("small") ? "minor" : "major";
        if (/^\+.*BUG/.test(text))
          findings.push({ file, line, class: "logic", severity, title, evidence: "Seen.", suggestion: "Mend it." });
        line += 1;
      }
    }
    const rulingOn = ({ file: path, title }) => (read(path).includes(title) ? "still-open" : "resolved");
    return { findings, rulings: pending.map((one) => ({ id: one.id, ruling: rulingOn(one), reason: "Read it." })) };
  });
}

/** Never answers. `pids()` are those of its calls so far. */
export function slowReviewer() {
  const agent = scripted(({ fs }) => {
    fs.appendFileSync(`${process.argv[1]}.pids`, `${process.pid}\n`);
    return new Promise((resolve) => setTimeout(resolve, 60_000));
  });
  return { ...agent, pidsFile: `${agent.line.slice("node ".length)}.pids` };
}

export async function until(condition) {
  for (let tries = 0; !condition(); tries += 1) {
    if (tries > 1200) throw new Error(`Never came true: ${condition}`);
    await sleep(50);
  }
}
