import assert from "node:assert/strict";
import test from "node:test";
import { format } from "../src/format.js";
import { parse } from "../src/parse.js";

test("reads rows", () => assert.deepEqual(parse("a,b\nc,d\n"), [["a", "b"], ["c", "d"]]));
test("reads a quoted comma", () => assert.deepEqual(parse('"a,b",c'), [["a,b", "c"]]));
test("quotes a comma", () => assert.equal(format([["a,b", "c"]]), '"a,b",c\n'));
