import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { makeRepo } from "../support/repo.ts";
import { watch } from "./tree-support.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

it("gives the text and the changed lines of a UTF-16 file, and none of a binary one", async () => {
  const repo = makeRepo({ "a.js": "a\n" });
  writeFileSync(repo.path("a.ps1"), utf16("one\r\ntwo\r\n"));
  writeFileSync(repo.path("a.bin"), Buffer.of(1, 0, 2));
  const { tree, baseline, look } = await watch(repo.root);
  writeFileSync(repo.path("a.ps1"), utf16("one\r\nzwölf\r\n"));
  writeFileSync(repo.path("new.ps1"), utf16("new\r\n").swap16());
  writeFileSync(repo.path("a.bin"), Buffer.of(1, 0, 3));
  const { snapshot } = await look();

  expect([...(await tree.read(snapshot, ["a.ps1", "a.bin"]))]).toEqual([["a.ps1", "one\nzwölf\n"]]);
  expect(Object.fromEntries(await tree.hunks(baseline, snapshot))).toEqual({
    "a.ps1": [{ oldStart: 2, newStart: 2, removed: ["two"], added: ["zwölf"] }],
    "new.ps1": [{ oldStart: 1, newStart: 1, removed: [], added: ["new"] }],
  });
});
