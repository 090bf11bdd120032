import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { applyChanges } from "../commits/apply-changes.ts";
import { fix, requestSchema, review, scriptSchema } from "./script.ts";

// The `command:` agent of a replay, in both roles. Its argument is the file that holds its script.
const [, , file = ""] = process.argv;
const script = scriptSchema.parse(JSON.parse(readFileSync(file, "utf8")));
const { role, findings } = requestSchema.parse(await json(process.stdin));
if (role === "fix" && script.answered.length === 0) applyChanges(script.changes, script.fixed, process.cwd());
const reply = role === "review" ? review(script, findings) : fix(script, findings);
writeFileSync(file, JSON.stringify(script));
console.log(JSON.stringify(reply));
