import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { reviewPrompt } from "../../lib/agents/prompts/review.ts";
import { partOf } from "../../lib/engine/state/queries.ts";
import { isInPart } from "../../lib/engine/state/reading.ts";
import { piecesOfSource } from "../../lib/request/parts/pieces.ts";
import { atWork, inFile, inParts, reviewAll, sourceOf } from "./parts-world.ts";
import { report, World } from "./world.ts";

describe("the first review", () => {
  it("says its plan, and reads each part and how they fit", () => {
    const world = inParts();
    expect(world.ledger.run.notes).toEqual([
      "Review plan: 3 files in 3 parts. The first review reads them all in 4 calls, 4 at a time.",
    ]);
    expect(reviewAll(world)).toEqual(["a", "b", "c", "fit"]);
    expect(world.result).toMatchObject({ converged: true, rounds_run: 1, unread_files: [] });
  });

  it("makes one call for a target of one part", () => {
    const world = inParts({}, { names: ["a"] });
    expect(world.work.name).toBe("claude");
    expect(reviewAll(world)).toEqual(["a"]);
    expect(world.result).toMatchObject({ converged: true, notes: [] });
  });

  it.each([
    [{ reviewer: ["codex"] }, 4],
    [{ reviewer: ["command:lint"] }, 1],
    [{ reviewer: ["agent:kit:reviewer"] }, 1],
    [{ reviewer: ["skill:kit:review"], split: true }, 4],
    [{ reviewer: ["command:lint"], split: true }, 4],
    [{ reviewer: ["claude", "command:lint"] }, 5],
    [{ split: false }, 1],
  ])("with %j takes %i calls", (options, calls) => {
    expect(reviewAll(inParts(options))).toHaveLength(calls);
  });

  it("starts the next part as soon as any call ends", () => {
    const world = inParts({ jobs: 2 });
    expect(atWork(world)).toEqual(["a", "b"]);
    expect(atWork(world.review([], "resolved", { task: world.tasks[1] }))).toEqual(["a", "c"]);
    expect(atWork(world.review([], "resolved", { task: world.tasks[1] }))).toEqual(["a", "fit"]);
  });

  it("tries a failed part again alone", () => {
    const world = inParts().review().fail("failed");
    expect(reviewAll(world)).toEqual(["c", "fit", "b"]);
    expect(world.result.converged).toBe(true);
  });

  it("waits out a rate limit that all its calls meet, once", () => {
    const world = inParts({ rate_limit_wait: 2 });
    for (let call = 0; call < 4; call += 1) world.fail("rate-limited");
    expect(world.tasks.map(({ delay_ms }) => delay_ms)).toEqual([60_000, 60_000, 60_000, 60_000]);
    expect(world.ledger.run.ending).toBeNull();
  });

  it("merges a defect that two calls report", () => {
    const world = inParts();
    reviewAll(world, { a: [inFile("b")], b: [inFile("b")] });
    expect(Object.values(world.ledger.findings)).toMatchObject([{ reporters: ["claude"] }]);
  });
});

describe("after a fix", () => {
  function found(reports, options) {
    const world = inParts(options);
    reviewAll(world, reports);
    return world;
  }

  it("only the part that changed is read, with its own findings", () => {
    const world = found({ b: [inFile("b")] })
      .edit("one", "1", "src/b.js")
      .fix();
    expect(reviewAll(world)).toEqual(["b src/b.js:1:logic"]);
    expect(world.result).toMatchObject({ converged: true, unread_files: [] });
  });

  it("a part with a rejected finding is read though nothing changed", () => {
    expect(reviewAll(found({ c: [inFile("c")] }).fix("rejected"))).toEqual(["c src/c.js:1:logic"]);
  });

  it.each([
    ["touches two parts", (world) => world.edit("one", "1", "src/c.js"), ["a src/a.js:1:logic", "c", "fit"]],
    ["deletes a file", (world) => world.write("src/c.js", null), ["a src/a.js:1:logic", "fit"]],
    ["adds a part", (world) => world.write("src/new.js", sourceOf("new")), ["a src/a.js:1:logic", "new", "fit"]],
  ])("that %s, the fit is judged again", (_what, change, calls) => {
    const world = change(found({ a: [inFile("a")] }, { max_parts: 3 }).edit("one", "1"));
    expect(reviewAll(world.fix("fixed", { new_files: ["src/new.js"] }))).toEqual(calls);
    expect(world.result.converged).toBe(true);
  });

  it("a test outside the target is shown to the one part that is read again", () => {
    const world = found({ a: [inFile("a")] })
      .edit("one", "1")
      .write("tests/a.js", "test");
    world.fix("fixed", { new_files: ["tests/a.js"] });
    expect(world.tasks.map(({ work }) => [work.name, work.outside])).toEqual([["claude on part 1", ["tests/a.js"]]]);
  });

  it("the call on fit rules on findings that lie in no part", () => {
    const world = found({ a: [report(0, { file: "" }), report(1, { file: "docs/a.md" })] });
    world.write("docs/a.md", "mended").fix("fixed", { new_files: ["docs/a.md"] });
    expect(world.work.outside).toEqual(["docs/a.md"]);
    expect(reviewAll(world)).toEqual(["fit project:0:logic docs/a.md:1:logic"]);
    expect(world.result.converged).toBe(true);
  });

  it("a finding goes to its own reporter, though its part has another number by then", () => {
    const world = inParts({ reviewer: ["claude", "codex"], jobs: 8 });
    while (world.work.kind === "review") world.review(world.work.name === "codex on part 3" ? [inFile("c")] : []);
    world.write("src/a.js", null).edit("one", "1", "src/c.js").fix();
    const judges = world.tasks.filter(({ work }) => work.ids.length > 0);
    expect(judges.map(({ work }) => work.name)).toEqual(["codex on part 2"]);
  });

  it("a tool's silence on one part closes nothing in another", () => {
    const world = inParts({ reviewer: ["command:lint"], split: true });
    reviewAll(world, { a: [inFile("a")], b: [inFile("b", 1, { severity: "minor" })] }, null);
    reviewAll(world.edit("one", "1").fix().audit(), {}, null);
    expect(Object.values(world.ledger.findings).map(({ status }) => status)).toEqual(["resolved", "open"]);
  });

  it("the version step makes nothing unread", () => {
    const world = inParts({}, { basics: { plugin: "src" } });
    reviewAll(world, { a: [inFile("a")] });
    reviewAll(world.edit("one", "1").fix());
    world.edit("one", "1.0.1", "src/c.js").done("version");
    expect(world.result).toMatchObject({ converged: true, unread_files: [] });
  });

  it("findings of a first reading are no lack of progress, and later ones are", () => {
    const world = found({ a: [inFile("a", 1, { class: "first" })] });
    for (const kind of ["second", "third", "fourth"]) {
      expect(world.result).toBeNull();
      reviewAll(world.edit("one", "one.").fix(), { a: [inFile("a", 2, { class: kind, title: kind })] });
    }
    expect(world.result.escalation).toMatchObject({ type: "counts-non-decreasing", round: 4 });
  });
});

describe("the next run of a series", () => {
  it("keeps the parts that a stopped run had finished", () => {
    const world = inParts().review().review().stop();
    expect(world.result.unread_files).toEqual(["src/c.js"]);
    expect(reviewAll(world.begin())).toEqual(["c", "fit"]);
    expect(world.result.converged).toBe(true);
  });

  it("reads only the part that failed twice, when the others and the fit were heard", () => {
    const world = inParts().fail("failed").review().review().review().fail("failed");
    expect(world.result).toMatchObject({ halted: "reviewer-failed", unread_files: ["src/a.js"] });
    expect(reviewAll(world.begin())).toEqual(["a"]);
    expect(world.result.converged).toBe(true);
  });

  it("reads a finished part again that was edited before the stop was recorded", () => {
    const world = inParts().review().edit("one", "1").stop();
    expect(world.result.unread_files).toContain("src/a.js");
  });

  it("reads on where --max-parts halted, after that run has fixed what it found", () => {
    const world = inParts({ max_parts: 2 });
    expect(reviewAll(world, { a: [inFile("a")] })).toEqual(["a", "b"]);
    expect(reviewAll(world.edit("one", "1").fix())).toEqual(["a src/a.js:1:logic"]);
    expect(world.result).toMatchObject({ halted: "budget", open_blocking: [], unread_files: ["src/c.js"] });
    expect(reviewAll(world.begin())).toEqual(["c", "fit"]);
    expect(world.result).toMatchObject({ converged: true, unread_files: [] });
  });

  it("has a finding in a part beyond --max-parts judged, and still owes that part and the fit", () => {
    const world = inParts({ max_parts: 2 });
    reviewAll(world, { a: [inFile("c")] });
    expect(reviewAll(world.edit("one", "1", "src/c.js").fix())).toEqual(["fit src/c.js:1:logic"]);
    expect(reviewAll(world.begin())).toEqual(["c", "fit"]);
  });

  it("reads on though a question for the user is open", () => {
    const world = inParts({ max_parts: 2 });
    reviewAll(world, { a: [inFile("a")] });
    expect(world.fix("needs-decision").result.outcome).toBe("escalation");
    expect(atWork(world.begin())).toContain("c");
  });

  it.each([
    ["another reviewer", { options: { reviewer: ["codex"] } }],
    ["another effort", { options: { reviewer_effort: "high" } }],
    ["a decision", { decision: "Keep the old format." }],
    ["a fresh start", { fresh: true }],
  ])("reads everything again after %s", (_what, change) => {
    expect(reviewAll(inParts().review().review().stop().begin(change))).toEqual(["a", "b", "c", "fit"]);
  });
});

describe("what grows with the work", () => {
  it.each([true, false])("2,000 pending findings are all ruled on in bounded prompts (split: %s)", (split) => {
    const many = Array.from({ length: 2000 }, (_, at) =>
      inFile("a", 1, { class: `c${at}`, title: `T${at}`, evidence: "e".repeat(300) }),
    );
    const world = inParts({ split, jobs: 100 }).review(many).stop().begin();
    const calls = world.tasks.map(({ work }) => work);
    expect(calls.flatMap(({ ids }) => ids).sort()).toEqual(world.ids.sort());
    expect(Math.max(...calls.map((work) => reviewPrompt(world.ledger, work, {}).length))).toBeLessThan(80_000);
  });

  it("a finding is closed by the call that was asked about it, and stays open by that call too", () => {
    const many = Array.from({ length: 150 }, (_, at) => inFile("a", 1, { class: `c${at}`, title: `T${at}` }));
    const world = inParts({ split: false }).review(many).stop().edit("two", "2").begin();
    world.review([], "resolved").review([], "still-open");
    expect(Object.values(world.ledger.findings).filter(({ status }) => status === "open")).toHaveLength(50);
  });

  it("the author of a plan gets a flood of findings in batches, within one round", () => {
    const basics = {
      mode: "plan",
      target: "src/a.js",
      plan: { from_draft: true, interview_used: false, panel: false },
    };
    const world = new World().begin({ basics }).review(Array.from({ length: 150 }, (_, at) => report(at + 1)));
    expect([world.work.ids.length, world.fix("rejected").work.ids.length]).toEqual([100, 50]);
    expect(world.fix("rejected").ledger.run.fix_rounds).toBe(1);
  });

  it("the record of 5,000 files holds neither their names nor their text", () => {
    const world = new World();
    const pieces = Array.from({ length: 5000 }, (_, at) =>
      piecesOfSource(`src/d${at % 50}/file${at}.js`, "secret ".repeat(40), 60_000),
    ).flat();
    world.survey = () => ({ pieces, oversized: [], notes: [] });
    reviewAll(world.begin());
    expect(world.result).toMatchObject({ converged: true, unread_files: [] });
    expect(JSON.stringify(world.ledger).length).toBeLessThan(80_000);
  });
});

it("converges only once every line was given as it stands, whatever is edited, reported or stopped on the way", () => {
  const name = fc.constantFrom("a", "b", "c", "d/e");
  const event = fc.record({
    name,
    does: fc.constantFrom("pass", "pass", "report", "stop", "delete"),
    lines: fc.nat(25),
  });
  const property = fc.property(
    fc.array(event, { minLength: 10, maxLength: 40 }),
    fc.integer({ min: 1, max: 6 }),
    (events, most) => {
      const world = inParts({ max_parts: most, jobs: 2, max_rounds: 20 });
      const given = new Set();
      const linesIn = (path) => world.files[path].trimEnd().split("\n");
      const rewrite = ({ name: file, does, lines }, at) =>
        world.write(
          `src/${file}.js`,
          does === "delete" && file !== "a"
            ? null
            : `${Array.from({ length: lines + 1 }, (_, line) => `${file} ${at} ${line}`).join("\n")}\n`,
        );

      for (let at = 0; !world.result?.converged; at += 1) {
        expect(at).toBeLessThan(300);
        const next = events[at] ?? { name: "a", does: "pass", lines: 0 };
        if (world.result)
          (at < events.length ? rewrite(next, at) : world).begin({
            decision: world.result.escalation ? "Go on." : null,
          });
        else if (next.does === "stop") world.stop();
        else if (world.work.kind === "fix") rewrite(next, at).fix("fixed", { new_files: Object.keys(world.files) });
        else {
          const part = partOf(world.ledger, world.work);
          for (const file of part?.files ?? [])
            for (const [index, text] of linesIn(file).entries())
              if (isInPart(part, { file, line: index + 1 })) given.add(`${file} ${text}`);
          world.review(next.does === "report" ? [inFile(next.name, next.lines, { class: `c${at}` })] : []);
        }
      }
      const all = Object.keys(world.files).flatMap((file) => linesIn(file).map((text) => `${file} ${text}`));
      expect(all.filter((line) => !given.has(line))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 14, numRuns: 40 });
});
