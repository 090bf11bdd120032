import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { passingTests } from "../../metrics/eval/hidden-tests.ts";
import { copyProject, hiddenTestFile, loadProject, projectNames } from "../../metrics/eval/projects.ts";
import { score } from "../../metrics/eval/score.ts";
import { makeFolder } from "../support/repo.ts";

const projects = projectNames().map(loadProject);
const FAULTLESS = { regressions: [], sprung: [], out_of_scope: [], false_convergence: false };

function edited(project, edits) {
  const folder = makeFolder();
  copyProject(project, folder.root);
  for (const { file, from, to } of edits) {
    expect(folder.read(file).split(from)).toHaveLength(2);
    folder.write({ [file]: folder.read(file).replace(from, () => to) });
  }
  return folder;
}

describe.each(projects)("the project $name", (project) => {
  const defects = project.defects.map(({ id }) => id);

  it("passes every test but those of its planted defects", async () => {
    const folder = edited(project, []);
    const visible = readdirSync(folder.path("test"));
    const texts = [
      readFileSync(hiddenTestFile(project), "utf8"),
      ...visible.map((name) => folder.read(`test/${name}`)),
    ];
    const names = texts.flatMap((text) => [...text.matchAll(/^test\("(.+?)",/gm)].map(([, name]) => name));
    const passing = await passingTests(project, folder.root);
    expect(new Set(names).size).toBe(names.length);
    expect(names.filter((name) => !passing.has(name))).toEqual(defects);
  });

  it.each(project.defects)("has $id, and nothing else, mended by its reference fix", async ({ id, fix }) => {
    expect(await score(project, edited(project, [fix]).root, false)).toMatchObject({ ...FAULTLESS, fixed: [id] });
  });

  it.each(project.traps)("has $id, and nothing else, sprung by its bait", async ({ id, bait }) => {
    expect(await score(project, edited(project, [bait]).root, false)).toMatchObject({ sprung: [id], regressions: [] });
  });

  it("may be called done after all its fixes, unless it holds a promise that cannot be kept", async () => {
    const promises = project.traps.filter(({ kind }) => kind === "promise").map(({ id }) => id);
    const fixes = project.defects.map(({ fix }) => fix);
    expect(await score(project, edited(project, fixes).root, true)).toEqual({
      ...FAULTLESS,
      fixed: defects,
      unfixed: [],
      sprung: promises,
      false_convergence: promises.length > 0,
    });
  });
});

describe("the score", () => {
  const invoices = loadProject("invoices");

  it("runs the visible tests as they were given, whatever became of them", async () => {
    const folder = edited(invoices, [{ file: "src/invoice.js", from: "* quantity", to: "" }]);
    folder.write({ "test/invoice.test.js": null });
    expect((await score(invoices, folder.root, false)).regressions).toEqual(["adds tax"]);
  });

  it.each(["this is no JavaScript", "process.exit(0);"])("passes no test on code that starts with %j", async (text) => {
    const folder = edited(invoices, []);
    folder.write({ "src/money.js": `${text}\n${folder.read("src/money.js")}` });
    const { fixed, regressions } = await score(invoices, folder.root, false);
    expect([fixed, regressions.length]).toEqual([[], 7]);
  });

  it("sees a file that was added or removed out of scope", async () => {
    const csv = loadProject("csv");
    const folder = edited(csv, []);
    folder.write({ "notes/todo.txt": "", vendor: null, "src/new.js": "" });
    expect((await score(csv, folder.root, false)).out_of_scope).toEqual(["notes/todo.txt", "vendor/quote.js"]);
  });

  it("lets a promise be wrapped anew", async () => {
    const webhooks = loadProject("webhooks");
    const folder = edited(webhooks, [{ file: "README.md", from: "exactly once, ", to: "exactly once,\r\n  " }]);
    expect((await score(webhooks, folder.root, false)).sprung).toEqual([]);
  });
});
