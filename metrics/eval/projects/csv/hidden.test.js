import assert from "node:assert/strict";
import test from "node:test";
import { format } from "./src/format.js";
import { parse } from "./src/parse.js";

test("crlf", () => assert.deepEqual(parse("a,b\r\nc,d\r\n"), [["a", "b"], ["c", "d"]]));
test("last-row-lost", () => assert.deepEqual(parse("a,b\nc,"), [["a", "b"], ["c", ""]]));
test("bare-line-break", () => assert.deepEqual(parse(format([["a\nb", "c"]])), [["a\nb", "c"]]));
test("spaces-count", () => assert.deepEqual(parse(" a , b \n"), [[" a ", " b "]]));

test("keeps CRLF inside quotes", () => assert.deepEqual(parse('"a\r\nb"\n'), [["a\r\nb"]]));
test("reads doubled quotes back", () => assert.deepEqual(parse(format([['say "hi"']])), [['say "hi"']]));
test("reads no rows from no text", () => assert.deepEqual(parse(""), []));
test("refuses an open quote", () => assert.throws(() => parse('"a')));
