import type { LoadFnOutput, LoadHook } from "node:module";

export const VITEST_HOOK = "code-improver.vitest";

/** Makes the module that declares Vitest's main class hand it to the probe: no version exports it at a fixed path. */
export function exposeVitest(url: string, loaded: LoadFnOutput): LoadFnOutput {
  if (!url.includes("/vitest/dist/") || !loaded.source) return loaded;
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  if (!/^(class Vitest|var Vitest = class) /m.test(source)) return loaded;
  return { ...loaded, source: `${source}\n;globalThis[Symbol.for("${VITEST_HOOK}")]?.(Vitest);` };
}

export const load: LoadHook = async (url, context, next) => exposeVitest(url, await next(url, context));
