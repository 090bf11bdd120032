import { cleanText } from "../text.ts";

/** The text of a file saved as UTF-8, or as UTF-16 the way Notepad and PowerShell do. */
export function decodeFile(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const buffer = Buffer.from(bytes);
  const pairs = buffer.subarray(0, buffer.length - (buffer.length % 2));
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return cleanText(pairs.toString("utf16le"));
  if ((first === 0xfe && second === 0xff) || first === 0) return cleanText(pairs.swap16().toString("utf16le"));
  return cleanText(buffer.toString());
}
