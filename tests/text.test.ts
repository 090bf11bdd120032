import { expect, it } from "vitest";
import { clip } from "../lib/text.ts";

it("clips between characters, never inside one", () => {
  expect([clip("ab😀cd", 3), clip("ab😀cd", 4), clip("ab", 2)]).toEqual([
    "ab… [4 more characters]",
    "ab😀… [2 more characters]",
    "ab",
  ]);
});
