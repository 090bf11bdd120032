// Stands in for `go test`: runs it with -json, and prints what the user's own flags ask for.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { escapeRegExp, wantedPaths } from "../name-pattern.ts";
import type { Status } from "../types.ts";
import { type GoCommand, readGoCommand } from "./go-command.ts";
import { endAs, handOver } from "./hand-over.ts";
import { begin, type Journal, quietly, readSelection } from "./journal.ts";

interface GoEvent {
  Action: string;
  Package?: string;
  ImportPath?: string;
  FailedBuild?: string;
  Test?: string;
  Output?: string;
}

interface Package {
  folder: string;
  fileOf: Map<string, string>;
  /** What each running test has printed; under "", the package itself. */
  printed: Map<string, string>;
  ranTests: boolean;
  hasFailure: boolean;
  /** The test binary printed its own verdict, which a panic or an exit prevents. */
  sawVerdict: boolean;
}

const STATUS: Record<string, Status> = { pass: "passed", fail: "failed", skip: "skipped" };
const KEPT_OUTPUT = 64_000;

async function main(args: string[]): Promise<void> {
  const command = readGoCommand(args);
  if (!command) return endAs(await handOver(["go", ...args]));
  const journal = begin("go", ["go", ...args]);
  narrow(command);
  const packages = listPackages(command);
  for (const name of packages.keys()) journal.write({ event: "open", part: name });
  const record = recorder(packages, journal, command);
  const stdout = (line: string) => {
    const event: GoEvent | undefined = quietly(() => JSON.parse(line));
    // Before 1.24, Go tells of a failed build in plain text.
    const unbuilt = /^FAIL\s+(\S+) \[\w+ failed\]/.exec(line)?.[1];
    if (unbuilt) record({ Action: "fail", Package: unbuilt, FailedBuild: unbuilt });
    if (!event?.Action) return line;
    const shown = record(event);
    return command.has("json") ? line : command.has("v") || command.has("bench") ? (event.Output ?? "") : shown;
  };
  const { before, flags, targets, after } = command;
  const ending = await handOver(["go", ...before, "-json", ...flags, ...targets, ...after], { stdout });
  journal.end(ending.signal === null && packages.size > 0);
  endAs(ending);
}

function narrow(command: GoCommand): void {
  const wanted = readSelection()?.wanted;
  if (!wanted) return;
  const names = wanted.flatMap((each) => wantedPaths([each])?.map(([name = ""]) => name) ?? testsIn(each.file));
  command.targets = [...new Set(wanted.map(({ file }) => dirname(file)))];
  // The last of two flags counts, and -count keeps a cached result out.
  const end = command.after.includes("-args") ? command.after.indexOf("-args") : command.after.length;
  command.after.splice(end, 0, "-count=1", `-run=^(${names.map(escapeRegExp).join("|")})$`);
}

function testsIn(file: string): string[] {
  const source = quietly(() => readFileSync(file, "utf8")) ?? "";
  return [...source.matchAll(/^func\s+((?:Test|Example|Fuzz)[^\s(]*)\s*\(/gm)].map(([, name = ""]) => name);
}

function listPackages({ before, buildFlags, targets }: GoCommand): Map<string, Package> {
  const format = '{{.ImportPath}}\t{{.Dir}}\t{{join .TestGoFiles "\\t"}}\t{{join .XTestGoFiles "\\t"}}';
  const list = before.map((word) => (word === "test" ? "list" : word));
  const listed = spawnSync("go", [...list, "-e", "-f", format, ...buildFlags, ...targets], { maxBuffer: 2 ** 26 });
  const packages = new Map<string, Package>();
  for (const line of String(listed.stdout ?? "").split("\n")) {
    const [name, folder = "", ...names] = line.split("\t");
    const files = names.filter(Boolean).map((file) => join(folder, file));
    const fileOf = new Map(files.flatMap((file) => testsIn(file).map((test) => [test, file] as const)));
    if (name) {
      packages.set(name, { folder, fileOf, printed: new Map(), ranTests: false, hasFailure: false, sawVerdict: false });
    }
  }
  return packages;
}

/** The function records an event, and gives what `go test` prints for it without -v. */
function recorder(packages: Map<string, Package>, journal: Journal, command: GoCommand): (event: GoEvent) => string {
  const buildErrors = new Map<string, string>();
  return ({ Action, Package = "", ImportPath = "", FailedBuild, Test = "", Output = "" }) => {
    if (Action === "build-output") {
      buildErrors.set(ImportPath, `${buildErrors.get(ImportPath) ?? ""}${Output}`.slice(0, KEPT_OUTPUT));
      if (!command.has("json") && !command.has("v")) process.stderr.write(Output);
      return "";
    }
    const each = packages.get(Package);
    if (!each || Test.startsWith("Benchmark")) return Output;
    const printed = each.printed.get(Test) ?? "";
    if (Test === "" && /^(PASS|FAIL)\n$/.test(Output)) each.sawVerdict = true;
    if (Action === "run" || Action === "output") {
      each.ranTests ||= Test !== "";
      if (!/^=== /.test(Output)) each.printed.set(Test, `${printed}${Output}`.slice(-KEPT_OUTPUT));
      return Test === "" && (Output !== "PASS\n" || command.targets.length === 0) ? Output : "";
    }
    const status = STATUS[Action];
    if (!status) return "";
    // When a binary exits with 0 in the middle of a test, Go gives that test the package's pass.
    if (Test !== "" && status === "passed" && !printed.includes("--- PASS: ")) return "";
    each.printed.delete(Test);
    if (Test !== "") {
      const path = Test.split("/");
      const message = printed.replace(/^\s*--- .*\n/gm, "");
      each.hasFailure ||= status === "failed";
      journal.result({ file: each.fileOf.get(path[0] ?? "") ?? each.folder, path, status, message });
      return status === "failed" ? `${/^\s*--- FAIL.*\n/m.exec(printed)?.[0] ?? ""}${message}` : "";
    }
    const unfinished = [...each.printed.values()].join("");
    if (status === "failed" && !each.hasFailure) {
      const message = buildErrors.get(FailedBuild ?? "")?.replace(/^#.*\n/gm, "") ?? unfinished + printed;
      journal.result({
        file: each.folder,
        path: [],
        status: each.ranTests ? status : "did-not-load",
        message,
        outside: true,
      });
    }
    const ranToEnd = each.sawVerdict && each.printed.size === 0 && !(each.hasFailure && command.has("failfast"));
    const hadNothingToRun = each.fileOf.size === 0 || (status === "failed" && !each.ranTests);
    if (ranToEnd || hadNothingToRun) journal.write({ event: "close", part: Package });
    return unfinished;
  };
}

void main(process.argv.slice(2));
