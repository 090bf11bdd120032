import { expect, it } from "vitest";
import { splitRust, withRustTests } from "../../lib/checks/rust-tests.ts";

const CODE = `#![deny(missing_docs)]\nconst BRACE: char = '{';\nfn first<'a>(text: &'a str) -> &'a str { "}" } // }`;

it.each([
  ["a module", '\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn a() { assert_eq!(r#""}"#, "\\"{"); }\n}'],
  ["a module in a file of its own", "\n#[cfg(test)] mod tests;"],
  ["a bare test under other attributes", "\n/// Why.\n#[should_panic]\n#[test]\nfn a() {}"],
  ["an import", "\n#[cfg(all(test, unix))]\nuse std::{fs, io};"],
])("tells %s from the code around it", (_, tests) => {
  const { code, tests: found } = splitRust(`${CODE}\nfn between() {}${tests}\nfn last() {}\n`);
  expect([code, found]).toEqual([`${CODE}\nfn between() {}\nfn last() {}\n`, tests]);
});

it("leaves a file's own attributes, and code for other builds, with the code", () => {
  const text = "#![allow(unused)]\n#[cfg(test)] mod tests;\n#[cfg(not(test))] fn real() {}";
  expect(withRustTests(text, "#[test] fn new() {}")).toBe(
    "#![allow(unused)]\n#[cfg(not(test))] fn real() {}\n#[test] fn new() {}\n",
  );
});
