import { run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

export const HOSTILE = [
  '<img src="http://127.0.0.1:0/x" onerror="document.title=1"><script>document.title=1</script></style></details>',
  "::error::forged",
  "  ::set-output name=a::b and ##[error]forged",
  "``` [link](http://127.0.0.1:0/) ![](http://127.0.0.1:0/) @someone | {0} 100% \u001b[2J \u202e",
].join("\n");

const CART = `export function total(items) {
  let sum = 0;
  for (let i = 1; i < items.length; i++) sum += items[i].price;
  return sum;
}

export function discounted(sum, percent) {
  return sum - sum * percent;
}

export function rounded(sum) {
  return Math.floor(sum * 100) / 100;
}

export const isEmpty = (items) => items.length == 0;
`;

const DEFECTS = [
  [
    "let i = 1",
    "off-by-one",
    "critical",
    "The total skips the first item",
    "The loop starts at index 1, so a cart of one item costs 0.",
  ],
  ["sum * percent;", "logic", "major", "A percentage is applied as a fraction", "discounted(100, 10) gives -900."],
  [
    "Math.floor",
    "rounding",
    "major",
    "Prices are rounded down",
    "rounded(19.999) gives 19.99, while invoices show 20.00.",
  ],
  ["== 0", "style", "minor", "Loose equality", "The rest of the module compares strictly."],
];

/** A real run of scripted agents: a proven fix, one that takes two rounds, a finding that needs a decision, and a nit. */
export async function sampleRun(extra = "") {
  const repo = makeRepo({
    "package.json": '{ "type": "module" }',
    "src/café.js": CART,
    "test/empty.test.js": 'import "../src/café.js";\n',
  });
  const reviewer = scripted(
    ({ findings, read, data: { defects, extra } }) => {
      const lines = read("src/café.js").split("\n");
      const present = defects
        .map(([code, kind, severity, title, evidence]) => ({
          file: "src/café.js",
          line: lines.findIndex((text) => text.includes(code)) + 1,
          class: kind,
          severity,
          title: title + extra,
          evidence: evidence + extra,
          ...(extra && { suggestion: extra }),
        }))
        .filter(({ line }) => line > 0);
      const stands = (finding) => present.some((other) => other.class === finding.class);
      return {
        findings: present,
        rulings: findings.map((finding) => ({
          id: finding.id,
          ruling: stands(finding) ? "still-open" : "resolved",
          reason: (stands(finding) ? "The line is as it was." : "The code now does what its name says.") + extra,
        })),
      };
    },
    { defects: DEFECTS, extra },
  );
  const fixer = scripted(({ findings, round, decisions, edit, write, data: extra }) => {
    const pin = "test/total.test.js";
    const isFirst = round === 1 && decisions.length === 0;
    if (isFirst) {
      edit("src/café.js", "let i = 1", "let i = 0");
      write(
        pin,
        `import assert from "node:assert";\nimport test from "node:test";\nimport { total } from "../src/café.js";\n\ntest("counts the first item", () => assert.equal(total([{ price: 3 }]), 3));\n${extra && `/* ${extra} */\n`}`,
      );
    } else if (decisions.length > 0) edit("src/café.js", "Math.floor", "Math.round");
    else edit("src/café.js", "sum * percent;", "(sum * percent) / 100;");
    const verdictOn = ({ class: kind }) => {
      if (kind === "rounding" && decisions.length === 0)
        return { verdict: "needs-decision", reason: `The README promises to round down.${extra}` };
      return {
        verdict: "fixed",
        reason: `Corrected the expression.${extra}`,
        ...(kind === "off-by-one" && { pins: [pin] }),
      };
    };
    return {
      verdicts: findings.map((finding) => ({ id: finding.id, ...verdictOn(finding) })),
      new_files: isFirst ? [pin] : [],
    };
  }, extra);
  const flags = ["--reviewer", reviewer.spec, "--fixer", fixer.spec, "--scope", "src/**", "--scope", "test/**"];
  const again = (...more) => run(repo, [...flags, "--check", "node --test", ...more]);
  return { repo, again, result: await again() };
}
