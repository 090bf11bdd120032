// One small project for each runner, all of one shape. File `a` has a test that passes, one that fails and one that is
// skipped; the one that passes runs the runner on `b` as a child. File `b` has one test, which leaves a mark.

function javascript({ name, head, check, child, bail, setup = "", extension = "cjs" }) {
  const [a, b] = [`test/a.test.${extension}`, `test/b.test.${extension}`];
  const get = (module, name) =>
    extension === "cjs" ? `const ${name} = require("${module}");` : `import ${name} from "${module}";`;
  const top = `${head}${get("node:assert", "assert")}${get("node:child_process", "cp")}${get("node:fs", "fs")}\n`;
  return {
    name,
    a,
    b,
    check,
    bail,
    support: setup,
    names: ["passes", "fails (1+1)", "skips", "other"],
    files: {
      "package.json": "{}",
      "setup.cjs": "",
      [a]: `${top}describe("sum", () => {
        it("fails (1+1)", () => assert.fail(process.env.WORD));
        it("passes", () => { cp.execSync("${child} ${b}", { env: { ...process.env, MARK: "/dev/null" } }); });
        it.skip("skips", () => {});
      });`,
      [b]: `${top}it("other", () => fs.writeFileSync(process.env.MARK, ""));`,
    },
    unloadable: `${top}it("other", () => {`,
    // Vitest makes `process.exit` throw.
    exiting: `${top}it("other", () => ${name === "vitest" ? "process.kill(process.pid)" : "process.exit(0)"});`,
  };
}

function python(name, check, bail, support) {
  const top = "import os, subprocess, sys, unittest\nclass Sum(unittest.TestCase):\n";
  return {
    name,
    a: "tests/test_a.py",
    b: "tests/test_b.py",
    check,
    bail,
    support,
    names: ["test_passes", "test_fails", "test_skips", "test_other"],
    files: {
      "conftest.py": "",
      "tests/__init__.py": "",
      "tests/test_a.py": `${top}  def test_fails(self): self.fail(os.environ["WORD"])
  def test_passes(self): subprocess.run([sys.executable, "-m", "${name}", "tests/test_b.py"], check=True, env=dict(os.environ, MARK="/dev/null"))
  @unittest.skip("later")
  def test_skips(self): pass\n`,
      "tests/test_b.py": `${top}  def test_other(self): open(os.environ["MARK"], "w").close()\n`,
    },
    unloadable: "import not_there\n",
    exiting: `${top}  def test_other(self): os._exit(0)\n`,
  };
}

export const PROJECTS = [
  javascript({
    name: "node:test",
    head: 'const { describe, it } = require("node:test");',
    check: "node -r ./setup.cjs --test --test-reporter dot test/*.test.cjs",
    child: "node --test",
    bail: null,
    setup: "setup.cjs",
  }),
  javascript({
    name: "mocha",
    head: "",
    check: "NODE_OPTIONS=--no-warnings mocha -r ./setup.cjs --timeout 60000 --reporter tap",
    child: "mocha",
    bail: "mocha --bail",
    setup: "setup.cjs",
  }),
  javascript({
    name: "jest",
    head: "",
    check: "jest -i --silent --testTimeout 60000 --reporters jest-junit --setupFiles ./setup.cjs",
    child: "jest",
    bail: "jest -i --no-cache --bail",
    setup: "setup.cjs",
  }),
  javascript({
    name: "vitest",
    head: 'import { describe, it } from "vitest";',
    check: "vitest run --testTimeout 60000 --reporter junit",
    child: "vitest run",
    bail: "vitest run --bail 1",
    extension: "mjs",
  }),
  python("pytest", "PYTHONPATH=. pytest -qq --junitxml junit.xml", "pytest -x", "conftest.py"),
  python("unittest", "python3 -m unittest -q", "python3 -m unittest -f", ""),
  {
    name: "go",
    a: "a/a_test.go",
    b: "b/b_test.go",
    unloaded: "b",
    check: "go test -tags extra ./...",
    bail: "go test -tags extra -failfast ./...",
    names: ["TestPasses", "TestFails", "TestSkips", "TestOther"],
    files: {
      "go.mod": "module example.com/m\ngo 1.20\n",
      "m.go": "package m\n",
      "a/a_test.go": `//go:build extra\n\npackage a\nimport ("os"; "os/exec"; "testing")
func TestFails(t *testing.T) { t.Fatal(os.Getenv("WORD")) }
func TestPasses(t *testing.T) { t.Setenv("MARK", "/dev/null"); if exec.Command("go", "test", "../b").Run() != nil { t.Fail() } }
func TestSkips(t *testing.T) { t.Skip() }\n`,
      "b/b_test.go": `package b\nimport ("os"; "testing")\nfunc TestOther(t *testing.T) { os.WriteFile(os.Getenv("MARK"), nil, 0o600) }\n`,
    },
    unloadable: 'package b\nimport "testing"\nfunc TestOther(t *testing.T) { missing() }\n',
    exiting: 'package b\nimport ("syscall"; "testing")\nfunc TestOther(t *testing.T) { syscall.Exit(0) }\n',
  },
  {
    name: "cargo",
    a: "src/sum.rs",
    b: "tests/b.rs",
    check: "cargo test -q --no-fail-fast",
    bail: "cargo test",
    names: ["passes", "fails", "skips", "other"],
    files: {
      "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "mod sum;\n",
      "src/sum.rs": `#[cfg(test)] mod tests {
  #[test] fn fails() { panic!("{}", std::env::var("WORD").unwrap()) }
  #[test] fn passes() { assert!(std::process::Command::new("cargo").args(["test", "--test", "b"]).env("MARK", "/dev/null").status().unwrap().success()) }
  #[test] #[ignore = "for later"] fn skips() {}
}\n`,
      "tests/b.rs": '#[test] fn other() { std::fs::write(std::env::var("MARK").unwrap(), "").unwrap() }\n',
    },
    unloadable: "#[test] fn other() { missing() }\n",
    exiting: "#[test] fn other() { std::process::exit(0) }\n",
  },
];
