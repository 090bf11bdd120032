import { defineConfig } from "vitest/config";

const slowFolders = ["loop", "hosts", "full"];
const shared = { testTimeout: 180_000, hookTimeout: 180_000, setupFiles: ["tests/support/isolate.ts"] };
const never = ["**/node_modules/**", "**/fixtures/**"];

function tier(name: string) {
  return { test: { ...shared, name, include: [`tests/${name}/**/*.test.ts`], exclude: never } };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: "quick",
          include: ["tests/**/*.test.ts"],
          exclude: [...never, "tests/live/**", ...slowFolders.map((name) => `tests/${name}/**`)],
        },
      },
      ...slowFolders.map(tier),
    ],
  },
});
