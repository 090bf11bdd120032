import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cutLines, layoutOf, packParts } from "../../lib/engine/parts/split.ts";
import { piecesOfSource } from "../../lib/request/parts/pieces.ts";

const piece = (path, size) => ({ path, index: 0, size });
const pathsOf = (parts) => parts.map((part) => part.map(({ path }) => path));
const pack = (sizes, size, earlier = null) =>
  packParts(
    Object.entries(sizes).map(([path, chars]) => piece(path, chars)),
    size,
    earlier,
  );

describe("packing", () => {
  it("keeps a folder together where it fits, and a folder's own files where its subfolders do not", () => {
    const sizes = { "a/1": 30, "a/2": 30, "b/1": 30, "b/2": 30, "c/1": 45, "c/m/1": 80, "c/z": 45 };
    expect(pathsOf(pack(sizes, 100))).toEqual([["a/1", "a/2"], ["b/1", "b/2"], ["c/1", "c/z"], ["c/m/1"]]);
  });

  it("does not spread a large folder over more parts to fill its neighbour's", () => {
    const sizes = { "a/1": 50, "b/1": 50, "b/2": 50, "b/3": 50, "b/4": 50 };
    expect(pathsOf(pack(sizes, 100))).toEqual([["a/1"], ["b/1", "b/2"], ["b/3", "b/4"]]);
  });

  it("names no more files in a part than a prompt can hold, however small they are", () => {
    const parts = pack(Object.fromEntries(Array.from({ length: 1200 }, (_, at) => [`f${at}`, 0])), 100);
    expect(parts.map(({ length }) => length)).toEqual([500, 500, 200]);
  });

  const path = fc
    .array(fc.constantFrom("a", "b", "a.b", "é"), { minLength: 1, maxLength: 4 })
    .map((names) => `${names.join("/")}.js`);
  const trees = fc.dictionary(path, fc.nat(100), { minKeys: 8, maxKeys: 60 });

  it("holds each file once and within the size, and a file that grows or is added moves no other part's files", () => {
    const property = fc.property(trees, path, fc.nat(100), (sizes, file, grown) => {
      const before = pack(sizes, 100);
      const now = { ...sizes, [file]: Math.max(grown, sizes[file] ?? 0) };
      const after = pack(now, 100, layoutOf(before, 100));
      expect(pathsOf(after).flat().sort()).toEqual(Object.keys(now).sort());
      for (const part of after) expect(part.reduce((sum, { size }) => sum + size, 0)).toBeLessThanOrEqual(100);
      const kept = new Set(pathsOf(after).map(String));
      expect(pathsOf(before).filter((part) => !kept.has(String(part))).length).toBeLessThanOrEqual(1);
    });
    fc.assert(property, { seed: 14, numRuns: 200 });
  });
});

describe("a file that is too large for a part", () => {
  const functions = Array.from({ length: 600 }, (_, at) => `function f${at}() {\n  return ${at} * 2;\n}\n`);

  it("is cut between definitions, with every line in one stretch", () => {
    const lines = functions.join("\n").split("\n").slice(0, -1);
    const pieces = piecesOfSource("big.js", functions.join("\n"), 2000);
    expect(pieces.flatMap(({ lines: [first, last] }) => lines.slice(first - 1, last))).toEqual(lines);
    for (const {
      lines: [first],
      size,
    } of pieces) {
      expect(lines[first - 1]).toMatch(/^function/);
      expect(size).toBeLessThanOrEqual(2000);
    }
  });

  it("keeps its other stretches when lines are added to the first", () => {
    const marks = (text) => piecesOfSource("big.js", text, 2000).map(({ mark }) => mark);
    const [before, after] = [functions, functions.with(3, `// A note.\n${functions[3]}`)].map((all) =>
      marks(all.join("\n")),
    );
    expect(before.length).toBeGreaterThan(10);
    expect(after.slice(1)).toEqual(before.slice(1));
    expect(after[0]).not.toBe(before[0]);
  });

  it("gives a line that is longer than a part a stretch of its own", () => {
    expect(cutLines(["a", "b".repeat(50), "c"], 10)).toEqual([["a"], ["b".repeat(50)], ["c"]]);
  });
});
