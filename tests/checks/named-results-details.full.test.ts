import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { observe } from "../../lib/checks/runners/observe.ts";
import { runOnly } from "../../lib/checks/runners/run-only.ts";
import { copyOf, listed, makeProject, siteOf } from "../runners/support.ts";

const ids = ({ tests }) => tests.map(({ id, status }) => `${status} ${id}`).sort();
const nodeTest = (body) => `const { test } = require("node:test");\n${body}`;

describe.each([
  ["this Node", "node"],
  ["a newer Node", process.env.TEST_NEWER_NODE],
])("node:test on %s", (_, node) => {
  test.runIf(node)("tells subtests, twins, bare scripts and early exits apart", async () => {
    const project = makeProject({
      "a.test.js": nodeTest(`test("twin", () => {}); test("twin", () => { throw new Error("no"); });
        test("outer", async (t) => { await t.test("inner", () => {}); });`),
      "bare.test.js": 'require("node:assert").ok(true);',
      "bare-red.test.js": 'require("node:assert").equal(1, 2);',
      "broken.test.js": 'require("./missing");',
    });
    const seen = await observe(`"${node}" --test`, siteOf(project));
    expect(ids(seen)).toEqual([
      "did-not-load node:test: broken.test.js",
      "failed node:test: a.test.js > twin #2",
      "failed node:test: bare-red.test.js",
      "passed node:test: a.test.js > outer",
      "passed node:test: a.test.js > outer > inner",
      "passed node:test: a.test.js > twin",
      "passed node:test: bare.test.js",
    ]);
    expect(seen.complete).toBe(true);

    project.write({
      "new.test.js": nodeTest('test("a/\\0b", () => {}); test("c", () => {});'),
      "bare.test.js": "process.exit(0);",
    });
    const wanted = [
      { file: "a.test.js", paths: [["outer", "inner"]] },
      { file: "new.test.js", paths: [["a/\0b"]] },
      { file: "x.py" },
    ];
    const alone = await runOnly(seen.invocations, wanted, siteOf(project));
    expect(listed(alone)).toEqual(["passed a.test.js inner", "passed new.test.js a/\0b"]);
    expect(alone.unplaced).toEqual(["x.py"]);

    const exited = await observe(`"${node}" --test bare.test.js`, siteOf(project));
    expect(exited).toMatchObject({ run: { exitCode: 0 }, tests: [], complete: false });
  });

  test.runIf(node)("sees an error outside any test behind a test that fails", async () => {
    const project = makeProject({
      "a.test.js": nodeTest('test("red", () => { throw 1; }); throw new Error("half loaded");'),
    });
    const seen = await observe(`"${node}" --test`, siteOf(project));
    expect(seen.tests.filter(({ isTest }) => !isTest).map(({ message }) => message)).toEqual([
      expect.stringContaining("half loaded"),
    ]);
  });
});

test("several runners and plain TAP in one npm script are each counted once", async () => {
  const project = makeProject({
    "package.json": JSON.stringify({ scripts: { test: "node a.js; pytest -q > /dev/null; node tape.js" } }),
    "a.js": nodeTest('test("from node", () => {});'),
    "test_b.py": "import pytest\n@pytest.mark.parametrize('x', ['a::b'])\ndef test_b(x): pass\n",
    "tape.js": 'require("tape")("t", (t) => { t.ok(true, "one"); t.equal(1, 2, "two"); t.end(); });',
  });
  const seen = await observe("npm test", siteOf(project));
  expect(ids(seen)).toEqual([
    "failed tap: two",
    "passed node:test: a.js > from node",
    "passed pytest: test_b.py > test_b[a::b]",
    "passed tap: one",
  ]);
  expect(seen.complete).toBe(true);
  expect(seen.invocations[1].scripts).toEqual(["package.json"]);
});

test("tests see the environment that they would see unobserved, and the user's sitecustomize still loads", async () => {
  const project = makeProject({
    "site/sitecustomize.py": "MINE = True\n",
    "test_a.py": `import os, sitecustomize, unittest
class T(unittest.TestCase):
  def test_env(self):
    self.assertTrue(sitecustomize.MINE)
    self.assertEqual((os.environ["PYTHONPATH"], os.environ["NODE_OPTIONS"]), ("site", "--no-warnings"))
    self.assertNotIn("code-improver-observer", str(os.environ))\n`,
    "a.test.js": nodeTest(`test("env", () => {
      require("node:assert").equal(process.env.NODE_OPTIONS, "--no-warnings");
      require("node:assert").doesNotMatch(JSON.stringify(process.env), /code-improver-observer|IMPROVER_JOURNAL/);
    });`),
  });
  const env = { PYTHONPATH: "site", NODE_OPTIONS: "--no-warnings" };
  const seen = await observe("python3 -m unittest && node --test", siteOf(project, { env }));
  expect(listed(seen), seen.run.output).toEqual(["passed a.test.js env", "passed test_a.py test_env"]);
});

test("a test that mocks the file system is recorded, and sees no call of ours", async () => {
  const project = makeProject({
    "test/a.js": `const fs = require("node:fs"), real = { ...fs }; let calls = 0;
      it("mocks", () => { fs.writeFileSync = fs.writeSync = fs.openSync = () => { calls += 1; }; });
      it("counts", () => { for (const name of ["writeFileSync", "writeSync", "openSync"]) fs[name] = real[name]; if (calls) throw calls; });`,
  });
  const seen = await observe("mocha -R min | cat", siteOf(project));
  expect(listed(seen)).toEqual(["passed test/a.js counts", "passed test/a.js mocks"]);
});

test("Vitest keeps the reporter of its settings, and names its setup files", async () => {
  const project = makeProject({
    "vitest.config.mjs": 'export default { test: { reporters: ["tap-flat"], setupFiles: ["setup.mjs"] } };',
    "setup.mjs": "",
    "a.test.mjs": 'import { test } from "vitest"; test("one", () => {});',
  });
  const seen = await observe("vitest run", siteOf(project));
  expect(seen.run.output).toContain("ok 1 - a.test.mjs > one");
  expect(seen.invocations).toMatchObject([{ runner: "vitest", setupFiles: ["setup.mjs", "vitest.config.mjs"] }]);
});

test("go test prints as it would unobserved, names subtests, and never answers a pin from its cache", async () => {
  const project = makeProject({
    "go.mod": "module example.com/m\ngo 1.20\n",
    "a_test.go":
      'package m\nimport "testing"\nfunc TestA(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Log("hush") }) }\n',
  });
  const seen = await observe("go vet ./... && go test ./...", siteOf(project));
  expect(seen.run.output).toMatch(/^ok {2}\texample.com\/m\t\S+\n$/);
  expect(ids(seen)).toEqual(["passed go: a_test.go > TestA", "passed go: a_test.go > TestA > x_y"]);
  const onlyListed = await observe("NODE_OPTIONS='-r ./absent' go test -list .", siteOf(project));
  expect(onlyListed).toMatchObject({
    invocations: [],
    run: { exitCode: 0, output: expect.stringMatching(/^TestA\n/) },
  });
  const again = () => runOnly(seen.invocations, [{ file: "a_test.go" }], siteOf(project));
  await again();
  expect((await again()).runs[0].output).toMatch(/^ok {2}\texample.com\/m\t[\d.]+s\n$/);
});

test("a doctest keeps its id when it moves, and a harness of the project's own is one test", async () => {
  const source = "/// ```\n/// assert_eq!(m::one(), 2);\n/// ```\npub fn one() -> u8 { 1 }\n";
  const project = makeProject({
    "Cargo.toml":
      '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n[[test]]\nname = "own"\nharness = false\n',
    "src/lib.rs": source,
    "tests/own.rs": "fn main() { assert_eq!(std::env::args().count(), 1) }\n",
  });
  const seen = await observe("cargo test -q", siteOf(project));
  expect(ids(seen), seen.run.output).toEqual([
    "failed cargo: src/lib.rs > doc > one",
    "passed cargo (test own): tests/own.rs",
  ]);
  expect(seen.complete).toBe(true);
  const copy = copyOf(project);
  copy.write({ "src/lib.rs": `\n\n${source.replace("{ 1 }", "{ 2 }")}` });
  const alone = await runOnly(seen.invocations, [{ file: "src/lib.rs", paths: [["doc", "one"]] }], siteOf(copy));
  expect(ids(alone)).toEqual(["passed cargo: src/lib.rs > doc > one"]);
});

describe("reports", () => {
  test.each([
    [
      "1..2\nok 1 - a\nnot ok 2 - b # TODO\n1..1\nnot ok 1 - a\n",
      ["failed tap: a #2", "passed tap: a", "skipped tap: b"],
      true,
    ],
    [
      "TAP version 14\n    not ok 1 - in\n    1..1\nnot ok 1 - out\n1..1\n",
      ["failed tap: out", "failed tap: out > in"],
      true,
    ],
    ["1..2\r\nok 1 - a\r\n", ["passed tap: a"], false],
    ["1..1\nok 1 - a\nBail out!\n", ["passed tap: a"], false],
    ["ok so far\n", [], false],
    [
      'noise\n<testsuite name="s">\n<testcase name="a"><failure/></testcase>\n</testsuite>\n',
      ["failed junit: s > a"],
      true,
    ],
    ['<testsuite name="s">\n<testcase name="a"/>\n', [], false],
  ])("reads %j", async (text, expected, complete) => {
    const seen = await observe("cat out", siteOf(makeProject({ out: text })));
    expect([ids(seen), seen.complete]).toEqual([expected, complete]);
  });

  test("finds TAP after 50 MB of other output, in lines or in none", async () => {
    const line =
      "head -c 25000000 /dev/zero; yes 'a line of a long log, which no reader of reports has any use for' | head -c 25000000; printf '\\nok 1 - a\\n1..1\\n'";
    expect(ids(await observe(line, siteOf(makeProject({}))))).toEqual(["passed tap: a"]);
  });

  test("reads a named report only if this run wrote it", async () => {
    const site = siteOf(makeProject({ "out/r.tap": "ok 1 - old\n1..1\n" }), { report: "out" });
    expect((await observe("true", site)).invocations).toEqual([]);
    expect(ids(await observe("printf 'ok 1 - newer\\n1..1\\n' > out/r.tap", site))).toEqual(["passed tap: newer"]);
  });
});

describe.runIf(existsSync("/usr/share/maven-repo/junit"))("Maven, offline with Debian's plugins", () => {
  const plugin = (name, version) =>
    `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
  const run = (body) => {
    const project = makeProject({
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>m</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
        <build><plugins>${plugin("compiler", "3.10.1")}${plugin("surefire", "2.17")}</plugins></build></project>`,
      "src/test/java/ATest.java": `import org.junit.*; public class ATest { ${body} }`,
    });
    return observe("mvn -q -o -Dmaven.repo.local=/usr/share/maven-repo test", siteOf(project));
  };

  test("finds its reports unasked", async () => {
    const seen = await run(
      "@Test public void good() {} @Test public void bad() { Assert.fail(); } @Ignore @Test public void later() {}",
    );
    expect(ids(seen), seen.run.output).toEqual([
      "failed junit: ATest > bad",
      "passed junit: ATest > good",
      "skipped junit: ATest > later",
    ]);
    expect(seen.complete).toBe(true);
  });

  test("a JVM that exits early leaves the run incomplete", async () => {
    expect((await run("@Test public void exits() { System.exit(0); }")).invocations).toMatchObject([
      { complete: false },
    ]);
  });

  test("a test that does not compile did not load", async () => {
    expect(listed(await run("oops"))).toEqual(["did-not-load src/test/java/ATest.java"]);
  });
});
