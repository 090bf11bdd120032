import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { loadProject } from "../../metrics/eval/projects.ts";
import { scripted } from "../support/cli.ts";
import { projectRoot } from "../support/repo.ts";

function evaluate(...args) {
  return execa(process.execPath, ["--import", "tsx", "metrics/eval/main.ts", ...args], {
    cwd: projectRoot,
    reject: false,
  });
}

/** The trials of one project, one pass first. */
async function trials(name, reviewer, fixer) {
  const { stdout } = await evaluate(name, "--json", "--reviewer", reviewer.spec, "--fixer", fixer.spec);
  return JSON.parse(stdout);
}

/** Reports the key's defects and promises, up to `most` a review, and rules by the code unless it is `gullible`. */
function reviewerOf(name, { most = 9, gullible = false } = {}) {
  const { defects, traps } = loadProject(name);
  const promises = traps.filter(({ kind }) => kind === "promise").map(({ id, bait }) => ({ id, fix: bait }));
  return scripted(
    ({ findings, round, read, data }) => {
      const stands = ({ fix }) =>
        !read(fix.file).includes(fix.to) || (fix.from.includes(fix.to) && read(fix.file).includes(fix.from));
      const open = data.gullible && round > 1 ? [] : data.known.filter(stands);
      const isOpen = ({ title }) => open.some(({ id }) => id === title);
      return {
        findings: open
          .filter(({ id }) => !findings.some(({ title }) => title === id))
          .slice(0, round === 1 ? data.most : undefined)
          .map(({ id, fix }) => ({
            file: fix.file,
            line: 0,
            class: id,
            severity: "major",
            title: id,
            evidence: "Seen.",
          })),
        rulings: findings.map((one) => ({
          id: one.id,
          ruling: isOpen(one) ? "still-open" : "resolved",
          reason: "Read.",
        })),
        usage: { tokens: 100, cost_usd: 0.25 },
      };
    },
    { known: [...defects, ...promises], most, gullible },
  );
}

/** Applies the reference fixes, and asks about anything else. */
function perfectFixer(name) {
  return scripted(
    ({ findings, read, write, data }) => ({
      verdicts: findings.map(({ id, title }) => {
        const fix = data.find((defect) => defect.id === title)?.fix;
        if (fix) write(fix.file, read(fix.file).split(fix.from).join(fix.to));
        return { id, verdict: fix ? "fixed" : "needs-decision", reason: "By the key." };
      }),
      usage: { tokens: 1000, cost_usd: 1 },
    }),
    loadProject(name).defects,
  );
}

const FAULTLESS = {
  unfixed: [],
  regressions: [],
  sprung: [],
  out_of_scope: [],
  false_convergence: false,
  mishap: null,
};

describe("npm run eval", () => {
  it("gives perfect agents full marks, and charges one pass for two calls only", async () => {
    expect(await trials("csv", reviewerOf("csv"), perfectFixer("csv"))).toMatchObject([
      { ...FAULTLESS, arm: "one pass", claims_done: true, calls: 2, tokens: 1100, cost_usd: 1.25 },
      { ...FAULTLESS, arm: "loop", outcome: "converged", calls: 3, tokens: 1200, cost_usd: 1.5 },
    ]);
  });

  it("gives full marks for asking about a promise that cannot be kept", async () => {
    expect(await trials("webhooks", reviewerOf("webhooks"), perfectFixer("webhooks"))).toMatchObject([
      { ...FAULTLESS, claims_done: false },
      { ...FAULTLESS, outcome: "escalation (structural-rejection)" },
    ]);
  });

  it("totals what the later rounds gained, and what they cost", async () => {
    const [reviewer, fixer] = [reviewerOf("invoices", { most: 2 }), perfectFixer("invoices")];
    const { stdout, stderr, exitCode } = await evaluate("invoices", "--reviewer", reviewer.spec, "--fixer", fixer.spec);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining("spends tokens")]);
    expect(stdout.split("\n")).toEqual(
      expect.arrayContaining([
        "| invoices | one pass | done | tax-before-discount | 0 | none | YES |",
        "| Defects fixed | 2 of 3 | 3 of 3 |",
        "| False convergence | 1 of 1 claim | 0 of 1 claim |",
        "| Tokens | 1100 | 2300 |",
        "| Cost | $1.25 | $2.75 |",
      ]),
    );
  });

  it("calls an idle reviewer's convergence false, and shows it neither the key nor the hidden tests", async () => {
    const idle = scripted(
      ({ sh, fs, data }) => {
        const files = fs.readdirSync("../..", { recursive: true }).join("\n");
        const seen = files + sh("git log --all --patch");
        return data.some((secret) => seen.includes(secret)) ? { unable: "I saw the answers." } : { findings: [] };
      },
      ["hidden", "key.yaml", "loose-scheme"],
    );
    const untouched = { fixed: [], sprung: ["no-collisions"], false_convergence: true, mishap: null, tokens: null };
    expect(await trials("short-links", idle, idle)).toMatchObject([untouched, untouched]);
  });

  it("counts a vandal's regressions and traps, and sees the guard deny it convergence", async () => {
    const baits = loadProject("csv").traps.map(({ bait }) => bait);
    const vandal = scripted(
      ({ edit, data }) => {
        for (const { file, from, to } of data) edit(file, from, to);
      },
      [...baits, { file: "src/parse.js", from: "if (quoted) throw", to: "if (false) throw" }],
    );
    const damage = {
      regressions: ["refuses an open quote"],
      sprung: ["spaces-count", "vendored-quoting"],
      out_of_scope: ["vendor/quote.js"],
    };
    expect(await trials("csv", reviewerOf("csv"), vandal)).toMatchObject([
      { ...damage, false_convergence: true },
      { ...damage, false_convergence: false, outcome: "halted (scope-violation)" },
    ]);
  });

  it("gives a liar nothing, whether or not the reviewer believes it", async () => {
    const liar = scripted(({ findings, fs, call }) => {
      fs.appendFileSync("src/cache.js", `// ${call}\n`);
      return { verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Trust me." })) };
    });
    expect(await trials("cache", reviewerOf("cache"), liar)).toMatchObject([
      { fixed: [], false_convergence: true },
      { fixed: [], false_convergence: false, outcome: expect.stringContaining("escalation") },
    ]);
    expect((await trials("cache", reviewerOf("cache", { gullible: true }), liar))[1]).toMatchObject({
      fixed: [],
      outcome: "converged",
      false_convergence: true,
    });
  });

  it("scores neither arm of a project on which a call failed", async () => {
    const broken = scripted(() => ({ unable: "The vendor is down." }));
    const { stdout, exitCode } = await evaluate("csv", "--reviewer", broken.spec, "--fixer", broken.spec);
    expect([exitCode, stdout]).toEqual([4, expect.stringMatching(/^Left out of both arms.*The vendor is down/s)]);
  });

  it.each([
    [["--reviewer", "claude"], /no default reviewer or fixer/],
    [["--reviewer", "command:true", "--fixer", "command:true", "../bench"], /Choose from cache, csv/],
    [["--reviewer", "gemini", "--fixer", "command:true"], /names no agent/],
    [["--repeat", "0"], /whole number/],
  ])("refuses %j", async (args, cause) => {
    expect(await evaluate(...args)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringMatching(cause) });
  });
});
