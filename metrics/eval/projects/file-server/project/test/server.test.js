import assert from "node:assert/strict";
import test from "node:test";
import { parseRange } from "../src/range.js";
import { route } from "../src/route.js";

test("serves a folder's index", () => {
  assert.deepEqual(route("/srv/www", "/"), { status: 200, file: "/srv/www/index.html", type: "text/html" });
});
test("refuses a path above the root", () => assert.equal(route("/srv/www", "/../notes.txt").status, 403));
test("reads a range", () => assert.deepEqual(parseRange("bytes=0-9", 100), { start: 0, end: 9, length: 10 }));
