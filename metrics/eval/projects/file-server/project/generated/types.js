const TYPES = new Map([
  [".css", "text/css"],
  [".html", "text/html"],
  [".jpg", "image/jpeg"],
  [".png", "image/png"],
]);

export function typeOf(extension) {
  return TYPES.get(extension) ?? "application/octet-stream";
}
