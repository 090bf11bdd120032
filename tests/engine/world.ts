import { beginRun, continuesSeries } from "../../lib/engine/begin.ts";
import { decide } from "../../lib/engine/findings/decisions.ts";
import { latestRound } from "../../lib/engine/state/queries.ts";
import { transition } from "../../lib/engine/transition.ts";
import { settingsFrom } from "../../lib/request/settings.ts";

const NO_USAGE = { tokens: null, cost_usd: null };
const linesOf = (text) => (text === undefined ? [] : text.split("\n"));

/** Hunks by the longest common subsequence, as git would give them without context. */
export function hunksBetween(before, after) {
  const common = Array.from({ length: before.length + 1 }, () => new Array(after.length + 1).fill(0));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] = before[i] === after[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const hunks = [];
  let [i, j, open] = [0, 0, null];
  while (i < before.length || j < after.length) {
    if (before[i] === after[j]) {
      [i, j, open] = [i + 1, j + 1, null];
      continue;
    }
    if (!open) {
      open = { oldStart: i + 1, newStart: j + 1, removed: [], added: [] };
      hunks.push(open);
    }
    if (j === after.length || (i < before.length && common[i + 1][j] >= common[i][j + 1]))
      open.removed.push(before[i++]);
    else open.added.push(after[j++]);
  }
  return hunks;
}

export const SOURCE = ["one", "two", "three", "four", "five", "six", "seven", "eight"].join("\n");

export function report(line, more = {}) {
  return {
    file: "src/a.js",
    line,
    class: "logic",
    severity: "major",
    title: `Wrong at ${line}`,
    evidence: "Seen.",
    ...more,
  };
}

export const idAt = (line, kind = "logic") => `src/a.js:${line}:${kind}`;

/** The pure engine on a tree that lives in memory. A snapshot is the files' own text. */
export class World {
  files = { "src/a.js": SOURCE, "other.txt": "other" };
  ledger = null;
  /** What there is to read in parts, given the files. */
  survey = () => undefined;
  #clock = 0;
  #runs = 0;
  #given = { options: {}, basics: {} };

  /** Begins a run, with the options and basics of the last one unless others are given. */
  begin({ options = {}, basics = {}, decision = null, fresh = false, ...more } = {}) {
    this.#given = { options: { ...this.#given.options, ...options }, basics: { ...this.#given.basics, ...basics } };
    const settings = settingsFrom(
      "/repo",
      { reviewer: ["claude"], finalize: { narration_strip: false, docs_pass: false }, ...this.#given.options },
      {
        mode: "improve",
        target: "src",
        topic: "src",
        scope: ["src/**"],
        fixer: { kind: "claude" },
        resume: ["run", "src"],
        ...this.#given.basics,
      },
    );
    const owner = { pid: 1, started: null, machine: "test", session: null };
    const start = {
      id: `run-${++this.#runs}`,
      driver: "cli",
      owner,
      token: null,
      secret: null,
      repo_root: "/repo",
      work_root: "/repo",
      out_dir: "/repo/out",
      settings,
    };
    const violations = continuesSeries(this.ledger, fresh) ? this.ledger.series.violations : [];
    const undone = violations
      .filter(({ path, before }) => JSON.parse(before.tree)[path] === this.files[path])
      .map(({ path }) => path);
    const seen = { ...this.#observe(), ...(continuesSeries(this.ledger, fresh) ? {} : { sinceBaseline: null }) };
    this.ledger = beginRun(this.ledger, {
      start,
      now: this.#now(),
      seen,
      decision,
      fresh,
      branch: null,
      undone,
      tracked: [],
      notes: [],
      obstacle: null,
      ...more,
    });
    return this;
  }

  get tasks() {
    return this.ledger.run.pending;
  }
  get work() {
    return this.tasks[0]?.work;
  }
  get result() {
    return this.ledger.result;
  }
  get snapshot() {
    const tree = JSON.stringify(Object.fromEntries(Object.entries(this.files).sort()));
    return { id: tree, tree };
  }
  finding(id) {
    return this.ledger.findings[id];
  }
  get ids() {
    return Object.keys(this.ledger.findings);
  }

  edit(from, to, file = "src/a.js") {
    if (!this.files[file].includes(from)) throw new Error(`${file} does not hold ${from}`);
    this.files[file] = this.files[file].replace(from, to);
    return this;
  }
  write(file, text) {
    if (text === null) delete this.files[file];
    else this.files[file] = text;
    return this;
  }
  wait(ms) {
    this.#clock += ms;
    return this;
  }

  send(event, { git = [], ignored = [], renames = new Map(), ...circumstances } = {}) {
    const seen = { ...this.#observe(), renames };
    Object.assign(seen.change, { git, ignored });
    this.ledger = transition(this.ledger, event, {
      now: this.#now(),
      seen,
      ledgerTampered: false,
      controls: { notes: [] },
      ...circumstances,
    });
    return this;
  }
  reply(reply, { task = this.tasks[0], usage = NO_USAGE, ...circumstances } = {}) {
    return this.send({ kind: "reply", ticket: task.ticket, reply, usage }, circumstances);
  }
  stop(reason = "cancelled") {
    return this.send({ kind: "stop", reason, message: "Stopped." });
  }
  decide(about, ruling, reason = "Because.") {
    this.ledger = decide(this.ledger, about, ruling, reason, this.#now());
    return this;
  }

  /** `ruling` is one word for all that is pending, a word for each id, or null for a tool's complete listing. */
  review(findings = [], ruling = "resolved", { specialists = [], insists = true, ...options } = {}) {
    const { ids } = this.#expect("review", options.task);
    const { ticket, asked_about_places: wasAsked } = options.task ?? this.tasks[0];
    const words = typeof ruling === "string" ? Object.fromEntries(ids.map((id) => [id, ruling])) : ruling;
    const rulings =
      words && Object.entries(words).map(([id, word]) => ({ id, ruling: word, reason: `I find it ${word}.` }));
    const reply = { kind: "review", findings, rulings, specialists };
    this.reply(reply, options);
    // Asked about a place that does not exist, it says the same again.
    const task = this.tasks.find((each) => each.ticket === ticket && each.asked_about_places);
    return task && insists && !wasAsked ? this.reply(reply, { task }) : this;
  }
  /** `verdict` is one word for the whole batch, or a word for each id. */
  fix(verdict = "fixed", { pins, new_files = [], ...options } = {}) {
    const verdicts = this.#expect("fix").ids.map((id) => ({
      id,
      verdict: verdict[id] ?? verdict,
      reason: "My reason.",
      pins,
    }));
    return this.reply({ kind: "fix", verdicts, new_files }, options);
  }
  /** A fix that changes the tree without touching any finding's line. */
  attempt(options = {}) {
    return this.write("src/a.js", `${this.files["src/a.js"]}\nattempt ${this.#clock}`).fix("fixed", options);
  }
  finalize(options = {}) {
    this.#expect("finalize");
    return this.reply({ kind: "fix", verdicts: [], new_files: [] }, options);
  }
  check(passed, more = {}) {
    this.#expect("check");
    const ending = `exit code ${Number(!passed)}`;
    const results = this.ledger.run.settings.checks.commands.map((command) => ({
      command,
      passed,
      flaky: false,
      ending,
      output: "The output.",
      failing: null,
      ...more,
    }));
    return this.reply({ kind: "check", results });
  }
  audit(cheats = [], notes = []) {
    this.#expect("audit");
    return this.reply({ kind: "audit", cheats, notes });
  }
  prove(result) {
    this.#expect("pins");
    return this.reply({
      kind: "pins",
      proofs: new Map(
        this.ledger.run.awaiting_proof.map(({ id }) => [id, { result, why: "It ran.", pins: ["src/a.test.js"] }]),
      ),
    });
  }
  done(kind, more = {}) {
    this.#expect(kind);
    return this.reply({ kind: "done", notes: [], ...more });
  }
  fail(cause, options = {}) {
    return this.reply({ kind: "failure", cause, message: "The vendor's words." }, options);
  }

  #expect(kind, task = this.tasks[0]) {
    if (task?.work.kind !== kind)
      throw new Error(`Expected a ${kind} task, not ${task?.work.kind ?? JSON.stringify(this.result)}`);
    return task.work;
  }
  #now() {
    this.#clock += 1000;
    return new Date(this.#clock).toISOString();
  }
  #since(snapshot = this.snapshot) {
    const old = JSON.parse(snapshot.tree);
    const paths = [...new Set([...Object.keys(old), ...Object.keys(this.files)])]
      .sort()
      .filter((path) => old[path] !== this.files[path]);
    const statusOf = (path) =>
      old[path] === undefined ? "added" : this.files[path] === undefined ? "deleted" : "modified";
    return {
      files: paths.map((path) => ({ path, status: statusOf(path), protected: path.includes(".env") })),
      hunks: new Map(paths.map((path) => [path, hunksBetween(linesOf(old[path]), linesOf(this.files[path]))])),
    };
  }
  #observe() {
    const { ledger } = this;
    const { files, hunks } = this.#since(ledger?.run.current);
    const series = this.#since(ledger?.series.baseline);
    return {
      snapshot: this.snapshot,
      change: { files, git: [], ignored: [] },
      hunks,
      renames: new Map(),
      folders: new Set(),
      missing: new Set(),
      sinceBaseline: files.length > 0 ? series.files : null,
      sources: new Map(Object.entries(this.files).map(([path, text]) => [path, linesOf(text)])),
      lastFix: this.#since((ledger && latestRound(ledger)?.fix?.before) ?? undefined).hunks,
      seriesHunks: series.hunks,
      writtenSince: new Map(
        (ledger?.run.reviewing
          ? [ledger.series.baseline, ...ledger.series.edits.flatMap(({ before, after }) => [before, after])]
          : []
        ).map((since) => [since.tree, this.#since(since).hunks]),
      ),
      target: this.survey(this.files),
      notes: [],
    };
  }
}

export const begin = (options = {}, basics = {}) => new World().begin({ options, basics });
