import { Command } from "commander";
import { expect, test } from "vitest";
import { splitArguments } from "../../lib/claude-code/conversation/arguments.ts";
import { addPlanFlags } from "../../lib/cli/mode-flags.ts";
import { pullRequestName } from "../../lib/request/review/pull-request.ts";

const split = (text) => splitArguments(text, addPlanFlags(new Command()).option("--decision <text>"));

test.each([
  "don't drop the cart",
  'a|b & $(c) `d` "e',
  "two  spaces\n\n  and\tlines",
  "add a --verbose flag -- and --rounds-up, or x--panel",
  "__proto__",
])("the topic %j is kept exactly", (topic) => {
  expect(split(`${topic}\n`)).toEqual({ flags: [], rest: topic });
});

test.each([
  ["--rounds 2 don't drop it", ["--rounds=2"], "don't drop it"],
  ["don't --rounds=2 drop it --panel", ["--rounds=2", "--panel"], "don't drop it"],
  ["\uFEFFone\r\ntwo --from-draft\r\n", ["--from-draft"], "one\ntwo"],
  ["it --reviewer 'command:a --panel \"b\"' is", ['--reviewer=command:a --panel "b"'], "it is"],
  ["--panel -- document --rounds 3", ["--panel"], "document --rounds 3"],
  ["--decision don't stack them --from-draft", ["--decision=don't stack them", "--from-draft"], ""],
  ["--decision 'don't use --panel' coupons", ["--decision=don't use --panel"], "coupons"],
  ["--decision never use --force, or --panels --panel", ["--decision=never use --force, or --panels", "--panel"], ""],
  ["--decision 'keep the users' carts'\n", ["--decision=keep the users' carts"], ""],
  ['--decision "say "no" twice" --from-draft', ['--decision=say "no" twice', "--from-draft"], ""],
  ["--decision --force is banned", ["--decision=--force is banned"], ""],
  ["--decision --panel", ["--decision=", "--panel"], ""],
  ["it --rounds --panel", ["--rounds=", "--panel"], "it"],
])("flags are found anywhere in %j", (text, flags, rest) => {
  expect(split(text)).toEqual({ flags, rest });
});

test.each([
  ["12", "12"],
  [" #12 ", "12"],
  ["https://github.com/acme/shop/pull/12/files#diff-1", "https://github.com/acme/shop/pull/12"],
])("%j names a pull request", (given, name) => {
  expect(pullRequestName(given)).toBe(name);
});

test.each(["main", "0", "--web", "12 13", "https://github.com/acme/shop/issues/12"])("%j names none", (given) => {
  expect(() => pullRequestName(given)).toThrow("neither a pull request's number nor its URL");
});
