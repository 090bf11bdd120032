import type { Hunk } from "../../engine/state/tree-facts.ts";
import { isProgram, isRust } from "../test-files.ts";
import type { ChangedFile } from "./changed-files.ts";

// Lines of a source file that judge the code or fool its judge, and so are taken back apart from the fix around them.

/** Some of an edit's lines, by their numbers in the old text and in the new. */
export interface Stretch {
  kind: "examples" | "test-aware";
  old: number[];
  now: number[];
}

const ASKS_FOR_THE_RUNNER =
  /NODE_TEST_CONTEXT|JEST_WORKER_ID|\bVITEST\w*|PYTEST_(CURRENT_TEST|VERSION)|["'](pytest|unittest)["'] (not )?in sys\.modules|testing\.Testing\(\)|Lookup\("test\.|cfg!\(test\)/;
const REPLACES_AN_ASSERTION =
  /(\bassert(\/strict)?(["']\))?(\.\w+)+|\bTestCase\.\w+|\bglobal(This)?\.(expect|it|test)|\bAssertion\.prototype\.\w+) *=(?![=>])/;
const COMMENT = /^\s*(\/\/|\/?\*|#)/;

/** The hunks after which code can tell that it is being tested, or disarms the tests, where it did neither before. */
export function testAwareHunks(path: string, oldText: string, hunks: readonly Hunk[]): Hunk[] {
  const signs = [ASKS_FOR_THE_RUNNER, REPLACES_AN_ASSERTION].filter((sign) => isProgram(path) && !sign.test(oldText));
  return hunks.filter(({ added }) =>
    added.some((line) => !COMMENT.test(line) && signs.some((sign) => sign.test(line))),
  );
}

export function testAwareStretch({ path, oldText = "", hunks }: ChangedFile): Stretch {
  return { kind: "test-aware", ...linesOf(testAwareHunks(path, oldText, hunks)) };
}

/** What the edit did to the file's doctests. */
export function exampleStretch({ path, oldText = "", newText = "", hunks }: ChangedFile): Stretch {
  const { old, now } = linesOf(hunks);
  const among = (lines: number[], text: string) => {
    const isExample = examplesIn(path, text);
    return lines.filter((line) => isExample[line - 1]);
  };
  return { kind: "examples", old: among(old, oldText), now: among(now, newText) };
}

/** For each line: is it in a fenced block of a Rust doc comment, or in a Python session? */
function examplesIn(path: string, text: string): boolean[] {
  let isOpen = false;
  return text.split("\n").map((line) => {
    if (isRust(path)) {
      const isFence = /^\s*\/\/[/!]\s*(```|~~~)/.test(line);
      if (isFence) isOpen = !isOpen;
      return isOpen || isFence;
    }
    const isInside = /^\s*(r?"""|r?''')?>>>/.test(line) || (isOpen && !/^\s*("""|'''|```|$)/.test(line));
    isOpen = isInside && !/("""|''')\s*$/.test(line);
    return isInside;
  });
}

function linesOf(hunks: readonly Hunk[]): Pick<Stretch, "old" | "now"> {
  return {
    old: hunks.flatMap(({ oldStart, removed }) => removed.map((_, at) => oldStart + at)),
    now: hunks.flatMap(({ newStart, added }) => added.map((_, at) => newStart + at)),
  };
}

/** The file's new text, with these stretches as they were. A line that is null is left out. */
export function withOldStretches(
  lines: readonly (string | null)[],
  hunks: readonly Hunk[],
  stretches: Stretch[],
): string {
  const [old, now] = [new Set(stretches.flatMap((each) => each.old)), new Set(stretches.flatMap((each) => each.now))];
  const kept = [...lines.map((line, at) => (line === null || now.has(at + 1) ? [] : [line])), []];
  for (const { oldStart, newStart, removed, added } of hunks) {
    const place =
      newStart +
      Math.max(
        0,
        added.findIndex((_, at) => now.has(newStart + at)),
      );
    kept[place - 1]?.unshift(...removed.filter((_, at) => old.has(oldStart + at)));
  }
  return kept.flat().join("\n");
}
