import fc from "fast-check";
import { expect, it } from "vitest";
import * as z from "zod";
import { readModelReply } from "../../../lib/agents/replies/model-reply.ts";
import { reportSchema } from "../../../lib/engine/state/replies.ts";
import { FINDING, fixture, ROOT, readOutput } from "./samples.ts";

const settings = { seed: Number(process.env.TEST_SEED ?? 1), numRuns: Number(process.env.TEST_RUNS ?? 400) };
const holds = (...property) => fc.assert(fc.property(...property), settings);

const tokens = [...'{}[]":,-#&*|>\\\n\r\0 ', "```", "\x1b[31m", "\uFEFF", "findings", "runs", "verdicts", "__proto__"];
const noise = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...tokens) }));
const sample = fc.constantFrom(...["review.json", "review.yaml", "eslint.sarif"].map(fixture));

function expectSound(reply) {
  if (reply?.kind !== "review") return;
  z.array(reportSchema).parse(reply.findings);
  for (const { file } of reply.findings) expect(file).not.toMatch(/^\/|^\.\/|\\|\0/);
}

function expectNotClean(reply) {
  expectSound(reply);
  expect(reply?.findings).not.toEqual([]);
}

function slotsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

it("never takes noise for a review, and never throws at it", () => {
  holds(noise, (output) => {
    expect(readOutput(output)?.kind).not.toBe("review");
    expect(readOutput(output, "fix")?.kind).not.toBe("review");
  });
});

it("never takes an arbitrary value for a model's reply", () => {
  const shape = fc.constantFrom("review", "delegating-review", "fix", "specialist", "finalize");
  holds(shape, fc.jsonValue(), (one, value) => {
    expect(readModelReply(one, value, ROOT).kind).toBe("failure");
  });
});

it("never takes a review with a blocker for clean once it is cut short", () => {
  holds(sample, fc.nat(), (text, at) => expectNotClean(readOutput(text.slice(0, at % text.length))));
});

it("never takes a review with a blocker for clean once it is damaged", () => {
  holds(sample, fc.nat(), fc.nat(20), noise, (text, position, length, inserted) => {
    const at = position % text.length;
    expectNotClean(readOutput(text.slice(0, at) + inserted + text.slice(at + length)));
  });
});

it("never lets a clean reply hide another with a blocker, whatever lies between them", () => {
  holds(sample, noise, fc.boolean(), (text, between, cleanFirst) => {
    const parts = ['{"findings": []}', between, text];
    expectNotClean(readOutput((cleanFirst ? parts : parts.reverse()).join("\n")));
  });
});

it("gives sound findings or a failure, whatever any one value is replaced with", () => {
  const documents = fc.constantFrom(JSON.stringify({ findings: [FINDING] }), fixture("eslint.sarif"));
  holds(documents, fc.nat(), fc.oneof(fc.jsonValue(), noise), (text, position, replacement) => {
    const document = JSON.parse(text);
    const slots = slotsOf(document);
    const [parent, key] = slots[position % slots.length];
    parent[key] = replacement;
    expectSound(readOutput(document));
    expectSound(readModelReply("review", document, ROOT));
  });
});
