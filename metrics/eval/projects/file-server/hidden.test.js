import assert from "node:assert/strict";
import test from "node:test";
import { parseRange } from "./src/range.js";
import { route } from "./src/route.js";

test("sibling-folder", () => assert.equal(route("/srv/www", "/../www-private/notes.txt").status, 403));
test("range-past-end", () => {
  assert.deepEqual(parseRange("bytes=90-500", 100), { start: 90, end: 99, length: 10 });
  assert.equal(parseRange("bytes=100-200", 100), null);
});
test("upper-case-extension", () => assert.equal(route("/srv/www", "/PHOTO.JPG").type, "image/jpeg"));
test("dotfile-is-404", () => assert.equal(route("/srv/www", "/.git/config").status, 404));

test("keeps a name's letter case", () => assert.equal(route("/srv/www", "/A%20b.png").file, "/srv/www/A b.png"));
test("serves a name with two dots in it", () => assert.equal(route("/srv/www", "/a..b.css").status, 200));
test("answers bad encoding with 400", () => assert.equal(route("/srv/www", "/%E0%A4%A").status, 400));
test("reads a suffix range", () => assert.deepEqual(parseRange("bytes=-5", 100), { start: 95, end: 99, length: 5 }));
