import { expect, it } from "vitest";
import { BoundedOutput } from "../../lib/system/process/bounded-output.ts";

const TEXT = '{"findings": [], "note": "café"}';
const wide = () => Buffer.from(`\uFEFF${TEXT}`, "utf16le");

it.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte-order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16", wide()],
  ["big-endian UTF-16", wide().swap16()],
])("reads what a command prints as %s", (_, bytes) => {
  const output = new BoundedOutput(1000);
  output.add(bytes);
  expect(output.text()).toBe(TEXT);
});
