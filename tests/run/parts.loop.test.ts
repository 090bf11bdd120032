import { expect, test } from "vitest";
import { resultOf, until } from "../request/review-support.ts";
import { bugFixer, cli, run, scripted } from "../support/cli.ts";
import { makeRepo } from "../support/repo.ts";

/** Reports the first twelve lines with BUG in its files, and rules by whether a finding's line is still there. */
function limitedReviewer(data = {}) {
  return scripted(({ files, findings: pending, read, sh, fs, data: { hangsOn } }) => {
    if (files?.includes(hangsOn) && !fs.existsSync(`${process.argv[1]}.hung`)) {
      fs.writeFileSync(`${process.argv[1]}.hung`, "");
      return new Promise((resolve) => setTimeout(resolve, 60_000));
    }
    const defects = (files ?? sh("git ls-files src").trim().split("\n")).flatMap((file) =>
      read(file)
        .split("\n")
        .flatMap((title, at) =>
          title.includes("BUG")
            ? { file, line: at + 1, class: "logic", severity: "major", title, evidence: "Seen." }
            : [],
        ),
    );
    const rulingOn = ({ file, title }) => (read(file).includes(title) ? "still-open" : "resolved");
    return {
      findings: defects.filter(({ title }) => !pending.some((known) => known.title === title)).slice(0, 12),
      rulings: pending.map((finding) => ({ id: finding.id, ruling: rulingOn(finding), reason: "Read it." })),
    };
  }, data);
}

const lines = (count, word) => Array.from({ length: count }, (_, at) => `${word} ${at} `.padEnd(99, "x")).join("\n");

/** A hundred files of 10,000 characters in twenty folders. */
function megabyte(hasDefect) {
  const fileAt = (at) => [
    `src/d${Math.floor(at / 5)}/f${at}.js`,
    `${hasDefect(at) ? `BUG ${at}.` : "fine"}\n${lines(100, "source text")}\n`,
  ];
  return makeRepo(Object.fromEntries(Array.from({ length: 100 }, (_, at) => fileAt(at))));
}

const threeParts = (more = {}) =>
  makeRepo({ "src/a.js": lines(8, "a"), "src/b.js": lines(8, "b"), "src/c.js": lines(8, "c"), ...more });
const NO_FIXER = ["--fixer", "command:false"];
const inSmallParts = (reviewer) => ["--reviewer", reviewer.spec, "--split", "--part-size", "1000"];
const filesGiven = (reviewer, from = 0) =>
  reviewer
    .requests()
    .slice(from)
    .map(({ files }) => String(files))
    .sort();

test("a reviewer that reports twelve defects a call has all fifty of a megabyte fixed in one round", async () => {
  const repo = megabyte((at) => at % 2 === 0);
  const result = await run(repo, ["--reviewer", limitedReviewer().spec, "--split", "--fixer", bugFixer().spec]);
  expect(result).toMatchObject({ converged: true, fix_rounds: 1, fixes_reviewed: 50, unread_files: [] });
  expect(() => repo.git("grep", "-q", "BUG")).toThrow();
  expect(result.stderr).toMatch(
    /Review plan: 100 files in 20 parts\. .* 21 calls, 4 at a time\.\n.*reviewing .* on part 1\)/,
  );
  expect(repo.read(".code-improver/src/ledger.json")).not.toContain("source text");
});

test("after a one-file fix, at most a tenth of that target is read again, with its own diff", async () => {
  const repo = megabyte((at) => at === 42);
  const reviewer = limitedReviewer();
  expect(await run(repo, ["--reviewer", reviewer.spec, "--split", "--fixer", bugFixer().spec])).toMatchObject({
    converged: true,
  });
  const again = reviewer.requests().filter(({ round }) => round === 2);
  expect(again.flatMap(({ files }) => files).reduce((sum, file) => sum + repo.read(file).length, 0)).toBeLessThan(
    100_000,
  );
  expect(again).toMatchObject([
    { findings: [{ id: "src/d8/f42.js:1:logic" }], prompt: expect.stringContaining("-BUG 42.\n+OK 42.") },
  ]);
});

test("a command gets one call as ever, with its reply's schema, and the user a note", async () => {
  const reviewer = limitedReviewer();
  const result = await run(threeParts(), ["--reviewer", reviewer.spec, "--part-size", "1000", ...NO_FIXER]);
  expect(result).toMatchObject({
    converged: true,
    unread_files: [],
    notes: [expect.stringMatching(/is not split.*--split/)],
  });
  const [request, ...others] = reviewer.requests();
  expect([request.files, request.schema.required, others]).toEqual([undefined, ["findings", "rulings"], []]);
});

test("what is left out is named, a large file is read in stretches, and a fixer's new file is read", async () => {
  const repo = makeRepo({
    ".gitattributes": "src/api.js linguist-generated\n",
    "src/api.js": "BUG generated\n",
    "src/yarn.lock": "BUG locked\n",
    "src/.env": "BUG secret\n",
    "src/logo.png": Buffer.from([137, 80, 0, 0, 255, 254, 0, 1]),
    "src/big.js": `${lines(15, "big")}\nBUG deep\n`,
  });
  const reviewer = limitedReviewer();
  const fixer = scripted(({ findings, edit, write, call }) => {
    for (const { file } of findings) edit(file, "BUG", "OK");
    if (call === 1) write("src/a/new.js", "BUG new\n");
    return {
      verdicts: findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Mended." })),
      new_files: ["src/a/new.js"],
    };
  });
  const result = await run(repo, [...inSmallParts(reviewer), "--fixer", fixer.spec]);

  expect(result).toMatchObject({ converged: true, fix_rounds: 2, changed_files: ["src/a/new.js", "src/big.js"] });
  expect(result.notes.join(" ")).toMatch(
    /lock files: src\/yarn\.lock.*generated: src\/api\.js.*binary: src\/logo\.png.*protected: src\/\.env/,
  );
  const stretches = reviewer
    .requests()
    .flatMap(({ round, prompt }) => (round === 1 && /"lines":"(\d+)-(\d+)"/.exec(prompt)?.slice(1).map(Number)) || []);
  const [first, end, next, last] = stretches.sort((one, other) => one - other);
  expect([first, next, last]).toEqual([1, end + 1, 16]);
});

test("--max-parts halts as budget, and the next run reads on", async () => {
  const [repo, reviewer] = [threeParts(), limitedReviewer()];
  const flags = [...inSmallParts(reviewer), "--max-parts", "2", ...NO_FIXER];
  expect(await run(repo, flags)).toMatchObject({ exitCode: 4, halted: "budget", unread_files: ["src/c.js"] });
  expect(await run(repo, flags)).toMatchObject({ converged: true, unread_files: [] });
  expect(filesGiven(reviewer, 2)).toEqual(["", "src/c.js"]);
});

test("a kill keeps the finished parts", async () => {
  const [repo, reviewer] = [threeParts(), limitedReviewer({ hangsOn: "src/c.js" })];
  const flags = [...inSmallParts(reviewer), "--jobs", "1", ...NO_FIXER];
  const first = cli(repo.root, ["run", "src", ...flags], { stdout: "ignore", stderr: "ignore" });
  await until(() => reviewer.requests().length === 3);
  first.kill("SIGKILL");
  await first;
  expect(await run(repo, flags)).toMatchObject({ converged: true });
  expect(filesGiven(reviewer, 3)).toEqual(["", "src/c.js"]);
});

function changedBranch() {
  const repo = threeParts();
  repo.git("switch", "-q", "-c", "topic");
  repo.commit({ "src/b.js": `${lines(8, "b")}\nBUG added\n`, "src/d.js": lines(8, "d"), "lib/e.js": lines(8, "e") });
  return repo;
}

test("pr reads the changed files in parts, and no others", async () => {
  const reviewer = limitedReviewer();
  const result = await resultOf(changedBranch(), ["pr", ...inSmallParts(reviewer), "--fixer", bugFixer().spec]);
  expect(result).toMatchObject({ converged: true, changed_files: ["src/b.js"] });
  expect(filesGiven(reviewer)).toEqual(["", "lib/e.js", "src/b.js", "src/b.js", "src/d.js"]);
});

test("a review reads on from where --max-parts stopped it, and keeps what it had found", async () => {
  const [repo, reviewer] = [changedBranch(), limitedReviewer()];
  const review = () => resultOf(repo, ["review", ...inSmallParts(reviewer), "--max-parts", "2"]);
  const blockers = [{ id: "src/b.js:9:logic" }];
  expect(await review()).toMatchObject({ capped: true, open_blocking: blockers, unread_files: ["src/d.js"] });
  expect(await review()).toMatchObject({ capped: true, open_blocking: blockers, unread_files: [] });
  expect(filesGiven(reviewer, 6)).toEqual(["", "src/d.js", "src/d.js", "src/d.js"]);
  expect(repo.read(".code-improver/review/ledger.json")).not.toContain("xxxx");
});
