import { posix } from "node:path";
import { typeOf } from "../generated/types.js";

export function route(root, urlPath) {
  let decoded;
  try {
    decoded = decodeURIComponent(urlPath);
  } catch {
    return { status: 400 };
  }
  const base = posix.resolve(root);
  const file = posix.join(base, decoded.endsWith("/") ? `${decoded}index.html` : decoded);
  if (!file.startsWith(base)) return { status: 403 };
  if (file.slice(base.length).includes("/.")) return { status: 404 };
  return { status: 200, file, type: typeOf(posix.extname(file)) };
}
