import fs, { lstatSync, readdirSync, readFileSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { bugReviewer, cli, ledgerOf, run, scripted } from "../support/cli.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

const FILE_PROTOCOL = ["-c", "protocol.file.allow=always"];
const FOLDERS = ["src", "src/deep/er", "src/gen", "src/sub", "src/assets"];
const NAMES = ["kept.txt", "a b.txt", "-n", "[x]*.js", "zoë.md", "line\nbreak", ":colon", "x.log"];

const write = fc.record({
  folder: fc.constantFrom(...FOLDERS),
  name: fc.constantFrom(...NAMES),
  mode: fc.constantFrom(0o644, 0o755, 0o600, "link"),
});
const writes = (minLength) => fc.array(write, { minLength, maxLength: 3 });
const scenario = fc.record({
  before: writes(1),
  byFixer: writes(1),
  byHand: writes(0),
  declares: fc.boolean(),
  initsSubmodule: fc.boolean(),
  movesAssetsOut: fc.boolean(),
  undoesHalfway: fc.boolean(),
});
const WAYS = [["--branch"], ["--branch", "--with-uncommitted"], []];
const CASES = fc.sample(scenario, { seed: 11, numRuns: 9 }).map((one, at) => ({ ...one, at, flags: WAYS[at % 3] }));

/** Every file and link under a folder with its mode and bytes. It follows no link. */
function contents(root, skip = /^$/, folder = "") {
  return readdirSync(join(root, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    if (skip.test(path)) return [];
    if (stats.isDirectory()) return contents(root, skip, path);
    const bytes = stats.isSymbolicLink() ? readlinkSync(join(root, path)) : readFileSync(join(root, path), "latin1");
    return [{ path, mode: stats.mode, bytes }];
  });
}

/** Gives each write a text that nothing else has, so that it can be looked for anywhere. The last to a path wins. */
function marked(list, who) {
  const all = list.map(({ folder, name, mode }, at) => ({ path: `${folder}/${name}`, mode, text: `<${who}-${at}>` }));
  return [...new Map(all.map((one) => [one.path, one])).values()];
}

function perform({ fs, root, list }) {
  for (const { path, mode, text } of list) {
    const file = `${root}/${path}`;
    fs.mkdirSync(file.slice(0, file.lastIndexOf("/")), { recursive: true });
    fs.rmSync(file, { force: true });
    if (mode === "link") fs.symlinkSync(`/nowhere/${text}`, file);
    else fs.writeFileSync(file, text, { mode });
  }
}

it.each(CASES)("loses no byte and changes nothing outside the repository: case $at, $flags", async (given) => {
  const isOnBranch = given.flags.length > 0;
  const outside = makeFolder({ "theirs.txt": "theirs" });
  const repo = makeRepo({
    ".gitignore": "gen/\n*.log\nout/\n",
    "src/a.js": "a BUG\nb BUG\n",
    "src/kept.txt": "committed",
    "src/assets/kept.txt": "committed",
  });
  repo.git(...FILE_PROTOCOL, "submodule", "add", makeRepo({ "kept.txt": "committed" }).root, "src/sub");
  repo.commit();
  const before = marked(given.before, "user");
  perform({ fs, root: repo.root, list: before });
  if (given.movesAssetsOut) {
    renameSync(repo.path("src/assets"), outside.path("assets"));
    symlinkSync(outside.path("assets"), repo.path("src/assets"));
    repo.git("add", "-A");
  }
  // Whoever writes through that link changes the outside on their own account.
  const staysInside = ({ path }) => !(given.movesAssetsOut && path.startsWith("src/assets/"));
  const isNew = (taken) => (one) => staysInside(one) && !taken.some(({ path }) => path === one.path);
  const byFixer = marked(given.byFixer, "fixer").filter(isNew(isOnBranch ? [] : before));
  const byHand = marked(given.byHand, "hand").filter(isNew([...byFixer, ...before]));
  const ownFiles = () => contents(repo.root, /^\.(git|code-improver)$/);
  const [outsideAtFirst, ownAtFirst] = [contents(outside.root), ownFiles()];

  const fixer = scripted(
    `({ fs, edit, call, findings, data }) => {
      edit("src/a.js", "BUG", "OK");
      if (call === 1) (${perform})({ fs, root: ".", list: data.list });
      const verdicts = findings.map(({ id }) => ({ id, verdict: "fixed", reason: "Mended." }));
      return data.declares && { verdicts, new_files: data.list.map(({ path }) => path) };
    }`,
    { list: byFixer, declares: given.declares },
  );
  const setup =
    isOnBranch && given.initsSubmodule ? ["--setup", `git ${FILE_PROTOCOL.join(" ")} submodule update --init`] : [];
  const args = [
    ...given.flags,
    ...setup,
    "--reviewer",
    bugReviewer().spec,
    "--fixer",
    fixer.spec,
    "--check",
    "mkdir -p out; date > out/report",
  ];

  const onBranches = (...refs) => repo.git("log", "--patch", "--text", "--format=", ...refs);
  /** The records of a run quote what was written, and are no copy of it. */
  const lostOf = (list) => {
    const files = [...contents(repo.root, /^\.git$|^\.code-improver\/(?!worktrees)/), ...contents(outside.root)];
    const aside = contents(repo.path(".git")).filter(({ path }) => path.includes("/aside/"));
    const reachable = [onBranches("--branches"), ...[...files, ...aside].map(({ bytes }) => bytes)].join("\n");
    return list.filter(({ text }) => !reachable.includes(text));
  };
  const expectKept = (list) => {
    expect(lostOf(list)).toEqual([]);
    expect(contents(outside.root)).toEqual(outsideAtFirst);
    if (isOnBranch) expect(ownFiles()).toEqual(ownAtFirst);
  };

  const first = await run(repo, [...args, "--max-rounds", "1"]);
  expect(first.outcome, first.notes.join("\n")).toBe("capped");
  expectKept([...before, ...byFixer]);
  const { work_root: workRoot } = ledgerOf(repo).run;
  perform({ fs, root: workRoot, list: byHand });
  // An undo asks for the fixer's work to go, and for nobody else's.
  const owed = [...before, ...byHand, ...(given.undoesHalfway ? [] : byFixer)];
  const undo = async () => expect(await cli(repo.root, ["undo", "--yes"])).toMatchObject({ exitCode: 0 });
  if (given.undoesHalfway) await undo();
  expectKept(owed);

  const result = await run(repo, args);
  expectKept(owed);
  expect(["", "fix-not-on-branch"]).toContain(result.halted);
  if (isOnBranch && !given.undoesHalfway)
    expect(result.converged).toBe(byFixer.every(({ text }) => onBranches(result.branch).includes(text)));
  if (!isOnBranch) await undo();
  const stillOwed = isOnBranch ? owed : [...before, ...byHand];
  expectKept(stillOwed);

  const { stdout, exitCode } = await cli(repo.root, ["rollback", "--yes"]);
  const isNamed = ({ path }) =>
    stdout.includes(path) || (stdout.includes("undo moved") && byFixer.some((one) => one.path === path));
  expect(exitCode).toBe(0);
  expectKept(stillOwed.filter((one) => before.includes(one) || !isNamed(one)));
});
