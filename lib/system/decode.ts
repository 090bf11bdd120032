import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { cleanText } from "../text.ts";

/** The Encoding Standard's "decode": UTF-8, unless a byte-order mark says UTF-16, as Notepad's and PowerShell's does. */
export function decodeFile(bytes: Uint8Array): string {
  return cleanText(legacyHookDecode(bytes));
}
