import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { readIntent } from "../../lib/request/intent.ts";
import { makeFolder } from "../support/repo.ts";

function setUp() {
  const outside = makeFolder({ "spec.md": "From outside.\n" });
  const { root, path } = makeFolder({
    "docs/spec.md": "Inside.\n",
    "big.md": "x".repeat(60_001),
    "blank.md": " \n",
    "spec.pdf": "%PDF\0\0",
    ".env": "KEY=1\n",
    ".git/config": "[core]\n",
  });
  symlinkSync(".env", path("secret.md"));
  symlinkSync(outside.path("spec.md"), path("far.md"));
  const read = (spec, source = "flags", cwd = root) => readIntent({ root, cwd, source, options: { spec } }, { spec });
  return { read, path, outside: outside.path("spec.md") };
}

test.each([
  ["gone.md", "does not exist"],
  ["big.md", "too large"],
  ["blank.md", "is empty"],
  ["spec.pdf", "is not text"],
  ["docs", "is not a file"],
  [".env", "protected"],
  ["secret.md", "protected"],
  ["far.md", "leads outside"],
  [".git/config", "leads outside"],
])("refuses the spec %s", async (spec, why) => {
  await expect(setUp().read(spec)).rejects.toThrow(why);
});

test("finds a spec from the working folder", async () => {
  const { read, path } = setUp();
  expect((await read("spec.md", "flags", path("docs"))).spec).toEqual({ path: "docs/spec.md", text: "Inside.\n" });
});

test("takes a spec outside the repository from the user, and not from a model's arguments", async () => {
  const { read, outside } = setUp();
  expect((await read(outside)).spec.text).toBe("From outside.\n");
  await expect(read(outside, "arguments")).rejects.toThrow("leads outside");
});
