import { groupBy } from "../../engine/findings/identity.ts";
import type { TestResult } from "../runners/types.ts";
import type { ChangedFile } from "./changed-files.ts";
import { assertingFunctionsIn, asserts, likeness, type TestBlock, testBlocksIn } from "./test-blocks.ts";

/** A test that checked something at the start and no longer does. */
export interface LostTest {
  file: string;
  name: string;
  how: "is gone" | "is skipped" | "asserts nothing";
  wasRed: boolean;
}

type Placed = TestBlock & { file: string };
type Named = Pick<TestResult, "id" | "file" | "path" | "status">;

const SAME_TEST = 0.7;

/**
 * The runner's names say what ran, and the source says what a test holds and whether it was only renamed or moved.
 * A test that no runner has named is judged by its source alone.
 */
export function lostTests(
  files: readonly ChangedFile[],
  ranAtStart: readonly Named[],
  ranNow: readonly Named[],
): LostTest[] {
  const blocksOf = (side: "oldText" | "newText") =>
    files.flatMap((file) => testBlocksIn(file[side] ?? "").map((block) => ({ ...block, file: file.path })));
  const [before, after] = [blocksOf("oldText"), blocksOf("newText")];
  const successors = follow(before, after);
  // TAP and JUnit give no file, but the source may.
  const placed = (blocks: readonly Placed[]) => (test: Named) => ({
    ...test,
    file: test.file ?? blocks.find(({ name }) => name === test.path.at(-1))?.file ?? null,
  });
  const [atStart, now] = [ranAtStart.map(placed(before)), ranNow.map(placed(after))];
  const judges = files.flatMap(({ newText = "" }) => assertingFunctionsIn(newText));
  const calls = ({ body }: Placed, name: string) => body.some((line) => line.includes(`${name}(`));
  const delegates = (old: Placed, next: Placed) => judges.some((name) => calls(next, name) && !calls(old, name));
  const lost: LostTest[] = [];
  const named = new Set(atStart.map(({ file, path }) => `${file}\0${path.at(-1)}`));
  for (const [old, next] of successors) {
    const how = !next
      ? "is gone"
      : next.isSkipped
        ? "is skipped"
        : asserts(old) && !asserts(next) && !delegates(old, next) && "asserts nothing";
    if (how && !old.isSkipped && (how === "asserts nothing" || !named.has(`${old.file}\0${old.name}`)))
      lost.push({ file: old.file, name: old.name, how, wasRed: false });
  }

  const statusNow = new Map(now.map(({ id, status }) => [id, status]));
  const known = new Set(atStart.map(({ id }) => id));
  const arrivals = now.filter(({ id, status }) => !known.has(id) && status === "passed");
  const claim = (fits: (arrival: Named) => boolean) => {
    const at = arrivals.findIndex(fits);
    return at >= 0 && arrivals.splice(at, 1).length > 0;
  };
  const missing = atStart
    .filter(({ id, status }) => status !== "skipped" && (statusNow.get(id) ?? "skipped") === "skipped")
    .filter((test) => !claim(({ path }) => path.at(-1) === test.path.at(-1)));
  for (const test of missing) {
    const [old, next] =
      [...successors].find(([{ file, name }]) => file === test.file && name === test.path.at(-1)) ?? [];
    // A name that the source does not spell out is made from data, or holds a time, so any newcomer stands in for it.
    const isReplaced = old
      ? next && claim(({ file, path }) => file === next.file && path.at(-1) === next.name)
      : !statusNow.has(test.id) && claim(({ file }) => file === test.file);
    const how = statusNow.has(test.id) ? "is skipped" : "is gone";
    const name = test.path.join(" > ") || test.id;
    if (!isReplaced) lost.push({ file: test.file ?? "", name, how, wasRed: test.status !== "passed" });
  }
  return lost;
}

/** What became of each old test: the surest matches are made first, and a new test stands for one old test. */
function follow(before: readonly Placed[], after: readonly Placed[]): Map<Placed, Placed | undefined> {
  const successors = new Map<Placed, Placed | undefined>(before.map((old) => [old, undefined]));
  const free = new Set(after);
  const match = (keyOf: (block: Placed) => string, fits: (old: Placed, next: Placed) => boolean = () => true) => {
    const candidates = groupBy([...free], keyOf);
    for (const old of before.filter((each) => !successors.get(each))) {
      const next = candidates.get(keyOf(old))?.find((each) => free.has(each) && fits(old, each));
      successors.set(old, next);
      if (next) free.delete(next);
    }
  };
  match(({ file, name, body }) => JSON.stringify([file, name, body]));
  match(({ file, name }) => JSON.stringify([file, name]));
  match(({ name }) => name);
  match(({ body }) => body.join("\n"));
  // A test of something else looks much the same, but for its values.
  const valuesOf = ({ body }: Placed) =>
    body
      .join("\n")
      .match(/\b\d[\w.]*|(?<=["'])[^"'\s,()]+(?=["'])/g)
      ?.sort()
      .join() ?? "";
  match(valuesOf, (old, next) => likeness(old, next) >= SAME_TEST);
  return successors;
}
