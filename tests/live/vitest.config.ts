import { defineConfig } from "vitest/config";

if (process.env.CI) throw new Error("The live tests spend real tokens, and never run in CI.");
if (process.env.CODE_IMPROVER_LIVE !== "1")
  throw new Error("The live tests spend your own tokens. To agree to that, set CODE_IMPROVER_LIVE=1.");

// Unlike every other tier, this one keeps the environment: it needs your own clients and your own login.
export default defineConfig({
  test: { include: ["tests/live/*.test.ts"], testTimeout: 1_800_000, fileParallelism: false },
});
