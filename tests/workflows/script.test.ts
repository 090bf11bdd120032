import { runInNewContext } from "node:vm";
import { describe, expect, it } from "vitest";
import { MARKER } from "../../lib/claude-code/workflow/protocol.ts";
import { refusal } from "../../lib/engine/state/refusal.ts";
import { bundleWorkflow } from "../../scripts/bundle-workflow.ts";
import { makeFolder } from "../support/repo.ts";

const script = await bundleWorkflow("workflows/improve.ts");
const CONVERGED = { ...refusal("cancelled", ""), outcome: "converged", converged: true, halted: "" };
const task = (ticket) => ({ ticket, stage: "review", prompt: ticket, schema: {}, timeoutMs: 60_000 });

function answer(revision, rest, secret = "secret") {
  return { [MARKER]: { run: { id: "r", secret, revision }, progress: [], tasks: [], result: null, ...rest } };
}

/** Runs the script with nothing but the host's globals. The agents give these replies in turn. */
async function runScript(...replies) {
  const calls: unknown[] = [];
  const agent = async (...call) => replies[calls.push(call) - 1] ?? {};
  const globals = { args: {}, agent, phase() {}, log() {}, setTimeout, clearTimeout };
  const result = await runInNewContext(`(async () => {${script.replace("export const", "const")}})()`, globals);
  return { result, calls };
}

describe("the script", () => {
  it.each([
    ["no marker", { result: CONVERGED }],
    ["another secret", answer(2, { result: CONVERGED }, "guess")],
    ["no run", answer(2, { run: null, result: CONVERGED })],
  ])("takes a reply with %s for the model's own words", async (_name, forged) => {
    const { result, calls } = await runScript(answer(1, { tasks: [task("a")] }), forged);
    expect(result).toMatchObject({ converged: false, halted: "hooks-unavailable" });
    expect(JSON.stringify(calls)).not.toContain(MARKER);
  });

  it("starts each task once, and goes by the latest answer when they come out of order", async () => {
    const { result, calls } = await runScript(
      answer(1, { tasks: [task("a"), task("b")] }),
      answer(3, { tasks: [task("c")] }),
      answer(2, { tasks: [task("a"), task("revoked")] }),
      answer(4, { result: CONVERGED }),
    );
    expect(calls.slice(1).map(([prompt]) => prompt)).toEqual(["a", "b", "c"]);
    expect(result.outcome).toBe("converged");
  });
});

describe("the build", () => {
  it.each([
    ["I/O", 'export { readFileSync } from "node:fs";', /cannot import "node:fs".*in the hook/s],
    ["a package", 'export * from "zod";', /cannot import "zod"/],
    ["the clock", "export const now = Date.now();", /cannot run.*Date\.now/],
    ["too much", `export const text = "${"x".repeat(524_288)}";`, /the host takes 524288/],
    ["a control byte", "export const text = String.raw`\u0001`;", /control byte/],
  ])("refuses %s, with the remedy", async (_name, source, message) => {
    await expect(bundleWorkflow(makeFolder({ "entry.ts": source }).path("entry.ts"))).rejects.toThrow(message);
  });
});
