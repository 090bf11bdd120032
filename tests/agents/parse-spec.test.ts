import { expect, it } from "vitest";
import { parseSpec } from "../../lib/agents/parse-spec.ts";
import { InputError } from "../../lib/errors.ts";

it.each([
  ["claude", { kind: "claude" }],
  [" Codex: GPT-x:mini ", { kind: "codex", model: "GPT-x:mini" }],
  ["agent:plugin-dev:skill-reviewer", { kind: "agent", name: "plugin-dev:skill-reviewer" }],
  ["SKILL:review-pr", { kind: "skill", name: "review-pr" }],
  ["command:lint 'a:b' | tee  x\necho $(y)", { kind: "command", command: "lint 'a:b' | tee  x\necho $(y)" }],
  [
    { kind: "agent", name: " mine ", notes: "Be brief" },
    { kind: "agent", name: "mine", notes: "Be brief" },
  ],
])("reads %j", (option, spec) => expect(parseSpec(option)).toStrictEqual(spec));

it.each([
  ["plugin-dev:skill-reviewer", "known kind"],
  ["conversation", "known kind"],
  ["agent", "name is empty"],
  ["claude:", "model is empty"],
  ["command: ", "shell line is empty"],
  ["command:a\0b", "NUL"],
  ["claude:--help", 'starts with "-"'],
  ["skill:a\nb", "control character"],
  [{ kind: "skill", name: " -x" }, 'starts with "-"'],
])("refuses %j, with the cause and the forms", (option, cause) => {
  expect(() => parseSpec(option)).toThrow(InputError);
  expect(() => parseSpec(option)).toThrow(new RegExp(`${cause}.*codex\\[:model\\]`));
});
