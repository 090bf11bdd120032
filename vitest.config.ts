import { defineConfig } from "vitest/config";

// tests/ mirrors lib/. A file's ending says what it needs, and that decides its tier.
const ENDINGS = {
  /** The built command line, on real git. */
  loop: ".loop.test.ts",
  /** The real clients, against scripted servers. */
  hosts: ".host.test.ts",
  /** Programs that npm does not install. */
  full: ".full.test.ts",
};

function tier(name: string, ending: string, exclude: string[] = []) {
  return {
    test: {
      name,
      include: [`tests/**/*${ending}`],
      exclude: ["**/node_modules/**", "**/fixtures/**", "tests/live/**", ...exclude],
      testTimeout: 180_000,
      hookTimeout: 180_000,
      setupFiles: ["tests/support/isolate.ts"],
    },
  };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      tier(
        "quick",
        ".test.ts",
        Object.values(ENDINGS).map((ending) => `**/*${ending}`),
      ),
      ...Object.entries(ENDINGS).map(([name, ending]) => tier(name, ending)),
    ],
  },
});
