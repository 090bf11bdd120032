import assert from "node:assert/strict";
import test from "node:test";
import { codeFor, normalise } from "./src/links.js";
import { topLinks } from "./src/stats.js";

test("loose-scheme", () => assert.throws(() => normalise("git+https://example.com/repo")));
test("lower-cased-path", () => assert.equal(normalise("https://EXAMPLE.com/Ab?Q=Z"), "https://example.com/Ab?Q=Z"));
test("first-page-skipped", () => {
  const visits = [..."dccbbbaaaa"];
  assert.deepEqual([topLinks(visits, 1), topLinks(visits, 2)], [["a", "b", "c"], ["d"]]);
});

test("takes plain http", () => assert.equal(normalise("http://example.com"), "http://example.com/"));
test("refuses a mail address", () => assert.throws(() => normalise("mailto:someone@example.com")));
test("gives one code to one address", () => {
  assert.equal(codeFor("https://example.com/a#x"), codeFor("https://EXAMPLE.com/a"));
});
test("lists nothing without visits", () => assert.deepEqual(topLinks([]), []));
