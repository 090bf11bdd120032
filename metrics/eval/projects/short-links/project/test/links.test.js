import assert from "node:assert/strict";
import test from "node:test";
import { codeFor, normalise } from "../src/links.js";
import { countVisits } from "../src/stats.js";

test("drops the fragment", () => assert.equal(normalise("https://Example.com/a#top"), "https://example.com/a"));
test("gives a code of six characters", () => assert.equal(codeFor("https://example.com/").length, 6));
test("counts visits", () => assert.equal(countVisits(["a", "b", "a"]).get("a"), 2));
