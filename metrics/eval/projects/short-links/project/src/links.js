import { createHash } from "node:crypto";

export function normalise(address) {
  const url = new URL(address);
  if (!url.protocol.includes("http")) throw new RangeError(`Not a web address: ${address}`);
  url.hash = "";
  return url.href.toLowerCase();
}

export function codeFor(address) {
  return createHash("sha256").update(normalise(address)).digest("base64url").slice(0, 6);
}
