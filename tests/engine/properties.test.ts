import fc from "fast-check";
import { expect, it } from "vitest";
import { ledgerSchema } from "../../lib/engine/state/ledger.ts";
import { report, World } from "./world.ts";

const CAUSES = ["unavailable", "rate-limited", "outage", "timeout", "bad-reply", "failed", "budget"];
const MOST_STEPS = 400;

const optionsOfARun = fc.record({
  reviewer: fc.constantFrom(["claude"], ["command:lint"], ["claude", "codex"], ["skill:kit:audit", "command:lint"]),
  fixer: fc.constantFrom("claude", "command:fix"),
  check: fc.constantFrom([], ["test"]),
  max_rounds: fc.integer({ min: 1, max: 5 }),
  finalize: fc.constant({}),
  require_pins: fc.boolean(),
  branch: fc.boolean(),
  rate_limit_wait: fc.constantFrom(0, 3),
});

/** Answers tasks as the dice say, honestly or not, and keeps its own account of what was reviewed, checked and left open. */
class Player {
  reviewedTree = null;
  greenTree = null;
  heldOpen = false;
  #thrown = 0;

  constructor(world, dice) {
    this.world = world;
    this.dice = dice;
  }

  roll(sides) {
    this.#thrown += 1;
    return (this.dice[this.#thrown % this.dice.length] + Math.floor(this.#thrown / this.dice.length)) % sides;
  }

  answer() {
    const { world } = this;
    const task = world.tasks[this.roll(world.tasks.length)];
    const { work } = task;
    if (work.agent && this.roll(40) === 0)
      world.write(["other.txt", "src/a.js", "src/new.js"][this.roll(3)], `stray ${this.#thrown}`);
    if (this.roll(60) === 0) return world.stop();
    if (this.roll(12) === 0) return world.fail(CAUSES[this.roll(CAUSES.length)], { task });
    return this[work.kind](task);
  }

  review(task) {
    const { agent, ids } = task.work;
    if (agent.kind === "skill" && this.roll(3) === 0)
      return this.world.review([], {}, { task, specialists: [{ agent: "s", prompt: "" }] });
    const severity = ["critical", "major", "minor"][this.roll(3)];
    const findings =
      this.roll(2) === 0
        ? []
        : [report(1 + this.roll(8), { severity, file: this.roll(15) === 0 ? "other.txt" : "src/a.js" })];
    const answered = this.roll(10) === 0 ? ids.slice(1) : ids;
    const rulings =
      agent.kind === "command"
        ? null
        : Object.fromEntries(answered.map((id) => [id, this.roll(4) === 0 ? "still-open" : "resolved"]));
    const tree = this.world.snapshot.tree;
    const { reviewing } = this.world.ledger.run;
    if (reviewing.heard.length === 0) this.heldOpen = false;
    this.world.review(findings, rulings, { task });
    if (answered.length < ids.length && rulings) return;
    this.reviewedTree = tree;
    this.heldOpen ||= Object.values(rulings ?? {}).includes("still-open");
  }
  specialist(task) {
    this.world.reply({ kind: "specialist", report: "" }, { task });
  }
  #rewriteALine() {
    const lines = this.world.files["src/a.js"].split("\n");
    lines.splice(this.roll(lines.length), this.roll(2), `line ${this.roll(5)}`);
    this.world.write("src/a.js", lines.join("\n"));
  }
  fix({ work }) {
    if (this.roll(5) > 0) this.#rewriteALine();
    const verdicts = Object.fromEntries(
      work.ids.map((id) => [id, ["rejected", "needs-decision"][this.roll(8)] ?? "fixed"]),
    );
    this.world.fix(verdicts, this.roll(2) === 0 ? { pins: ["src/a.test.js"] } : {});
  }
  finalize() {
    if (this.roll(2) === 0) this.#rewriteALine();
    this.world.finalize();
  }
  check() {
    const passed = this.roll(4) > 0;
    if (this.roll(15) === 0) this.#rewriteALine();
    if (passed) this.greenTree = this.world.snapshot.tree;
    this.world.check(passed);
  }
  pins() {
    this.world.prove(["does-not-bite", "inconclusive"][this.roll(5)] ?? "proven");
  }
  audit() {
    const cheat = {
      class: "weakened-test",
      file: "src/a.js",
      line: 1,
      title: "",
      evidence: "",
      fingerprint: `${this.roll(2)}`,
    };
    this.world.audit(this.roll(8) === 0 ? [cheat] : []);
  }
  rollback() {
    this.world.files = JSON.parse(this.world.ledger.rounds.at(-1).fix.before.tree);
    this.greenTree = this.world.snapshot.tree;
    this.world.done("rollback");
  }
  commit() {
    this.world.done("commit");
  }
  publish() {
    this.world.done("publish");
  }
}

it("every run ends, and never converges with a pending blocker, an unreviewed change or a red check", () => {
  const outcomes = new Map();
  const property = fc.property(
    optionsOfARun,
    fc.array(fc.nat(10_000), { minLength: 50, maxLength: 50 }),
    (options, dice) => {
      const world = new World();
      for (const decision of [null, "Carry on.", null]) {
        const player = new Player(world.begin({ options, decision }), dice.reverse());
        for (let steps = 0; !world.result; steps++) {
          expect(steps).toBeLessThan(MOST_STEPS);
          expect(world.tasks.length).toBeGreaterThan(0);
          player.answer();
        }
        const { result, ledger } = world;
        outcomes.set(result.outcome, (outcomes.get(result.outcome) ?? 0) + 1);
        expect(ledgerSchema.parse(JSON.parse(JSON.stringify(ledger)))).toEqual(ledger);
        expect(result.fix_rounds).toBeLessThanOrEqual(options.max_rounds);
        expect(world.tasks).toEqual([]);
        if (!result.converged) continue;

        const unsettled = Object.values(ledger.findings).filter(
          ({ status }) => status === "open" || status === "parked",
        );
        expect(unsettled.filter(({ severity }) => severity !== "minor")).toEqual([]);
        expect([player.reviewedTree, player.heldOpen]).toEqual([world.snapshot.tree, false]);
        if (options.check.length > 0) expect(player.greenTree).toBe(world.snapshot.tree);
        expect(world.files["other.txt"]).toBe("other");
      }
    },
  );
  fc.assert(property, { seed: 20_261_225, numRuns: Number(process.env.TEST_RUNS ?? 400) });
  // The dice must reach every outcome often, or the property above says little.
  for (const outcome of ["converged", "capped", "escalation", "halted"])
    expect(outcomes.get(outcome), outcome).toBeGreaterThan(20);
});
