import { describe, expect, it } from "vitest";
import { knownSection } from "../../lib/agents/prompts/known.ts";
import { piecesOfDiff } from "../../lib/request/parts/pieces.ts";
import { begin, idAt, report, World } from "./world.ts";

const minor = (line, more = {}) => report(line, { severity: "minor", ...more });
const known = (world, work = world.work) => knownSection(world.ledger, work);
const entries = (text) => (text.match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line));

function review(options, files = ["src/a.js"]) {
  const world = new World();
  const pieces = files.flatMap((path) => piecesOfDiff(path, ["+a line"], 10));
  world.survey = () => ({ pieces, oversized: [], notes: [] });
  const basics = { mode: "review", target: ".", scope: ["**"], review: { change: "digest", untrusted: false } };
  return world.begin({ options: { part_size: 10, jobs: 12, ...options }, basics });
}

describe("known findings", () => {
  it("fill 20,000 characters, open ones first, and the rest are counted", () => {
    const many = Array.from({ length: 400 }, (_, index) => minor(2, { class: `kind-${index}` }));
    const world = begin().review([minor(1), ...many, minor(3)]);
    world.decide(idAt(3), "wont-fix").begin();

    const text = known(world);
    const shown = entries(text);
    expect(shown.every(({ status }) => status === "open")).toBe(true);
    expect(text).toContain(`${402 - shown.length} more known findings`);
    expect(text.length).toBeGreaterThan(19_900);
    expect(shown.map((entry) => JSON.stringify(entry)).join("\n").length).toBeLessThanOrEqual(20_000);
  });

  it("are those of the part's own files", () => {
    const world = review({}, ["other.txt", "src/a.js"]).review([minor(1, { file: "other.txt" }), minor(2)]);
    world.stop().begin();
    const onPart = (index) => world.tasks.find(({ work }) => work.part === index).work;
    expect(entries(known(world, onPart(1))).map(({ id }) => id)).toEqual([idAt(2)]);
  });

  it("ask for a ruling on a minor one whose line changed, which closes it", () => {
    const world = begin().review([report(1), minor(3), minor(6)]);
    world
      .edit("one", "1")
      .edit("three", "3")
      .fix({ [idAt(1)]: "fixed", [idAt(3)]: "rejected", [idAt(6)]: "rejected" });

    expect(entries(known(world)).map(({ id, changed }) => [id, changed])).toEqual([
      [idAt(3), true],
      [idAt(6), undefined],
    ]);
    world.review([], { [idAt(1)]: "resolved", [idAt(3)]: "resolved" });
    expect(world.result).toMatchObject({ converged: true, open_minor_count: 1 });
  });
});

describe("a finding at a place that does not exist", () => {
  it("is sent back, and the reply's other findings are kept", () => {
    const world = begin().review([report(8), report(9)], "resolved", { insists: false });
    expect(world.tasks[0].problems).toEqual([expect.stringMatching(/"line":9.*The file has 8 lines/)]);
    world.review([report(2)]);
    expect(world.ids).toEqual([idAt(8), idAt(2)]);
  });

  it("is sent back only once, and then stands with a note", () => {
    const stray = report(1, { file: "../elsewhere.js" });
    const world = begin().review([stray], "resolved", { insists: false }).review([stray]);
    expect(world.ids).toEqual(["../elsewhere.js:1:logic"]);
    expect(world.ledger.run.notes).toContainEqual(expect.stringContaining("places that do not exist"));
  });

  it("is taken at once from a tool", () => {
    expect(begin({ reviewer: ["command:lint"] }).review([report(99)], null).ids).toEqual([idAt(99)]);
  });
});

describe("--verify", () => {
  const reported = (findings, options = {}) => {
    const world = review({ verify: true, ...options }).review(findings);
    while (world.work?.kind === "review") world.review();
    return world;
  };
  const rule = (world, ruling, reason = "Line 1 guards it.") =>
    world.reply({
      kind: "review",
      findings: [],
      rulings: [{ id: world.work.ids[0], ruling, reason }],
      specialists: [],
    });

  it("gives each blocker an agent of its own, --jobs at a time, and lists the refuted apart", () => {
    const world = reported([report(1), report(2), report(3), minor(4)], { jobs: 2 });
    expect(world.tasks.map(({ work }) => work.ids)).toEqual([[idAt(1)], [idAt(2)]]);
    for (const ruling of ["resolved", "still-open", "still-open"]) rule(world, ruling);
    expect(world.result).toMatchObject({
      capped: true,
      open_blocking: [{ id: idAt(2) }, { id: idAt(3) }],
      refuted: [{ id: idAt(1), reason: "Line 1 guards it." }],
    });
  });

  it("prefers a reviewer that did not report the blocker", () => {
    expect(reported([report(1)], { reviewer: ["claude", "codex"] }).work.agent.kind).toBe("codex");
  });

  it("passes a change whose blockers are all refuted, but binds no later review", () => {
    const world = rule(reported([report(1)]), "resolved");
    expect(world.result.converged).toBe(true);
    world
      .begin({ options: { verify: false }, fresh: true })
      .review([report(1)])
      .review()
      .review();
    expect(world.result).toMatchObject({ capped: true, refuted: [] });
  });

  it.each([
    ["fails twice", (world) => world.fail("failed").fail("timeout")],
    ["is rate-limited", (world) => world.fail("rate-limited")],
    ["gives no reason", (world) => rule(world, "resolved", " ")],
    ["only lists findings", (world) => world.reply({ kind: "review", findings: [], rulings: null, specialists: [] })],
  ])("refutes nothing when the verifier %s", (_, answer) => {
    expect(answer(reported([report(1)])).result).toMatchObject({ capped: true, refuted: [] });
  });

  it("does not call a verifier that is unavailable for each blocker", () => {
    const world = reported([report(1), report(2)], { jobs: 1 }).fail("unavailable");
    expect(world.result.open_blocking).toHaveLength(2);
  });
});
