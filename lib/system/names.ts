import { isUtf8 } from "node:buffer";

// A file's name need not be UTF-8. Each byte of such a name above 127 is carried as a lone surrogate, and so survives.
const CARRIED_BYTE = /([\udc80-\udcff])/u;

export function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const parts = bytes.toString("latin1").split(/([/\0])/);
  return parts.map((part) => (isUtf8(Buffer.from(part, "latin1")) ? fromLatin1(part) : carry(part))).join("");
}

export function fromLatin1(text: string): string {
  return Buffer.from(text, "latin1").toString();
}

function carry(part: string): string {
  return part.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}

function nameToBytes(name: string): Buffer {
  const parts = name.split(CARRIED_BYTE);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))));
}

/** A path under a folder, in the form the file system takes. */
export function onDisk(root: string, path: string): string | Buffer {
  const whole = `${root}/${path}`;
  return CARRIED_BYTE.test(whole) ? nameToBytes(whole) : whole;
}

/** The fields of git's `-z` output. */
export function splitNul(output: Buffer): string[] {
  return nameFromBytes(output).split("\0").slice(0, -1);
}

/** Input for git's `-z --stdin`. */
export function joinNul(names: readonly string[]): Buffer {
  return nameToBytes(names.map((name) => `${name}\0`).join(""));
}

/** In C's quotes if need be, where git reads names by the line. */
export function quotedForGit(name: string): string {
  if (!/[^\w./-]/.test(name)) return name;
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${nameToBytes(name)
    .toString("latin1")
    .replace(/[^\w./-]/g, octal)}"`;
}

/** The folder of a path; the root is the empty string. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function childOf(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** The folders above a path, outermost first, without the root. */
export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent === "" ? [] : [...foldersAbove(parent), parent];
}
