import { beforeAll, describe, expect, test } from "vitest";
import { observe } from "../../lib/checks/runners/observe.ts";
import { runOnly } from "../../lib/checks/runners/run-only.ts";
import { PROJECTS } from "../runners/projects.ts";
import { copyOf, listed, makeProject, siteOf } from "../runners/support.ts";

describe.each(PROJECTS)("$name", ({ name, a, b, check, bail, names, files, support, ...broken }) => {
  const [passes, fails, skips, other] = names;
  const script = (line) =>
    `export WORD=from-the-script MARK="$PWD/mark"\n${line} > log\ncode=$?\ncat log\nexit $code\n`;
  const line = "make -s lint test";
  let project = null;
  let seen = null;
  const changed = (more) => {
    const copy = copyOf(project);
    copy.write({ mark: null, ...more });
    return copy;
  };

  beforeAll(async () => {
    project = makeProject({
      ...files,
      Makefile: "lint:\n\ttrue\n.PHONY: test\ntest:\n\tsh ci.sh\n",
      "ci.sh": script(check),
    });
    seen = await observe(line, siteOf(project));
  });

  test("names each test behind make and a script, and none that a test itself ran", () => {
    const expected = [`failed ${a} ${fails}`, `passed ${a} ${passes}`, `passed ${b} ${other}`, `skipped ${a} ${skips}`];
    expect(listed(seen), seen.run.output).toEqual(expected.sort());
    expect(seen.tests.find(({ status }) => status === "failed").message).toContain("from-the-script");
    expect(seen.run.exitCode).toBe(2);
    expect(seen.invocations).toMatchObject([{ runner: name, complete: true, scripts: ["Makefile", "ci.sh"] }]);
    expect(seen.invocations[0].setupFiles).toEqual(support ? [support] : []);
  });

  test("runs one test alone in a copy, under the same id and with the script's environment", async () => {
    const copy = changed({});
    const failed = seen.tests.find(({ status }) => status === "failed");
    const alone = await runOnly(seen.invocations, [{ file: a, paths: [failed.path] }], siteOf(copy));
    expect(alone.tests, alone.runs[0].output).toMatchObject([{ id: failed.id, status: "failed" }]);
    expect(alone.tests[0].message).toContain("from-the-script");
    expect(alone.complete).toBe(true);
    expect(copy.exists("mark")).toBe(false);
  });

  test("runs one file alone though another no longer loads", async () => {
    const copy = changed({ [a]: name === "cargo" ? broken.unloadable : "(" });
    const alone = await runOnly(seen.invocations, [{ file: b }], siteOf(copy));
    expect(listed(alone), alone.runs[0].output).toEqual([`passed ${b} ${other}`]);
    expect([alone.runs[0].exitCode, alone.complete, copy.exists("mark")]).toEqual([0, true, true]);
  });

  test("tells a file that does not load from a test that fails", async () => {
    const alone = await runOnly(seen.invocations, [{ file: b }], siteOf(changed({ [b]: broken.unloadable })));
    const expected = { status: "did-not-load", file: broken.unloaded ?? b, isTest: false };
    expect(alone.tests, alone.runs[0].output).toMatchObject([expected]);
    expect(alone.tests[0].message).toMatch(/missing|not_there|Unexpected|parse/i);
  });

  test("a test that ends its process has not passed, and the run is incomplete", async () => {
    const alone = await runOnly(seen.invocations, [{ file: b }], siteOf(changed({ [b]: broken.exiting })));
    expect(alone.tests.filter(({ status }) => status === "passed")).toEqual([]);
    expect(alone.invocations).toMatchObject([{ complete: false }]);
  });

  test.runIf(bail)("a stop at the first failure is incomplete", async () => {
    const stopped = await observe(line, siteOf(changed({ "ci.sh": script(bail) })));
    expect(listed(stopped)).toContain(`failed ${a} ${fails}`);
    expect(stopped.invocations).toMatchObject([{ complete: false }]);
  });
});
