// lib/checks/runners/probes/vitest-loader.ts
var VITEST_HOOK = "code-improver.vitest";
function exposeVitest(url, loaded) {
  if (!url.includes("/vitest/dist/") || !loaded.source) return loaded;
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  if (!/^(class Vitest|var Vitest = class) /m.test(source)) return loaded;
  return { ...loaded, source: `${source}
;globalThis[Symbol.for("${VITEST_HOOK}")]?.(Vitest);` };
}
var load = async (url, context, next) => exposeVitest(url, await next(url, context));
export {
  VITEST_HOOK,
  exposeVitest,
  load
};
