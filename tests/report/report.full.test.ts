import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { axe, type Browser, chromium, MarkdownIt } from "../full/tools.ts";
import { cli } from "../support/cli.ts";
import { makeFolder } from "../support/repo.ts";
import { HOSTILE, sampleRun } from "./sample.ts";

const out = makeFolder();
let browser: Browser;

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = candidates.find(existsSync);
  if (!found) throw new Error("These tests need Chromium on the PATH.");
  return found;
}

beforeAll(async () => {
  const { repo, again } = await sampleRun(HOSTILE);
  await again("--decision", HOSTILE, "--check", "true # <script>document.title=1</script>", "--scope", "[x](y)/**");
  await cli(repo.root, ["report", "--artifact", out.root]);
  browser = await chromium.launch({ executablePath: findChromium() });
});
afterAll(() => browser?.close());

async function open(options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(pathToFileURL(out.path("report.html")).href);
  return { page, requests, complaints };
}

const unfoldAll = (page) =>
  page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
const isDark = (page) => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);

describe("the HTML report in Chromium", () => {
  it("shows the outcome first, then the chart, each finding's history, each diff, and cost and time", async () => {
    const { page } = await open();
    expect(await page.locator("main > :first-child h1").innerText()).toBe("Converged after 2 reviews and 1 fix round.");
    const heights = await page
      .locator(".bar")
      .evaluateAll((bars) =>
        bars.map((bar) => [...bar.querySelectorAll(".part")].reduce((sum, part) => sum + part.offsetHeight, 0)),
      );
    expect(heights.map((height) => (4 * height) / heights[0])).toEqual([4, 3, 2, 2, 1]);
    const story = page.locator(".finding", { hasText: "skips the first item" }).locator(".history b");
    expect(await story.allTextContents()).toEqual(["Reported", "Verdict: fixed", "Proof", "Ruling: resolved"]);
    expect(await page.locator("#round-1 figcaption code").first().innerText()).toBe("src/café.js");
    expect(await page.locator("#round-1 .add").first().textContent()).toMatch(/^3\+ {2}for \(let i = 0/);
    expect(await page.locator("#cost").innerText()).toMatch(/This run took \d+s, and called no model/);
  });

  it("loads nothing, and keeps hostile text as text", async () => {
    const { page, requests, complaints } = await open();
    await unfoldAll(page);
    expect(requests).toEqual([page.url()]);
    expect(complaints).toEqual([]);
    expect(await page.locator("script, img, iframe, link, a:not([href^='#'])").count()).toBe(0);
    for (const section of ["#findings", "#decisions", "#rounds", "#settings"])
      expect(await page.locator(section).innerText()).toContain("<script>document.title=1</script>");
    expect(await page.locator("#decisions").innerText()).toContain("\\u001b[2J \\u202e");
  });

  it("can be used by keyboard alone", async () => {
    const { page } = await open({ colorScheme: "light" });
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 40; presses++) {
        await page.keyboard.press("Tab");
        if ((await page.locator(`${selector}:focus`).count()) === 1) return;
      }
      throw new Error(`Tab never reaches ${selector}.`);
    };
    await tabTo("#theme-auto");
    await page.keyboard.press("ArrowLeft");
    expect(await isDark(page)).toBe(true);

    await tabTo(".finding summary");
    const history = page.locator(".finding .history").first();
    expect(await page.locator(":focus").evaluate((element) => getComputedStyle(element).outlineStyle)).toBe("solid");
    expect(await history.isVisible()).toBe(false);
    await page.keyboard.press("Enter");
    expect(await history.isVisible()).toBe(true);

    await tabTo(".chart a");
    await page.keyboard.press("Enter");
    await page.locator("#round-1:target").waitFor();
  });

  it.each(["light", "dark"])(
    "follows a %s system, with no fault that axe finds, contrast included",
    async (colorScheme) => {
      const { page } = await open({ colorScheme });
      expect(await isDark(page)).toBe(colorScheme === "dark");
      await unfoldAll(page);
      await page.evaluate(axe.source);
      const { violations, passes } = await page.evaluate(() => window.axe.run());
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(passes.map(({ id }) => id)).toContain("color-contrast");
      await page.getByLabel("Light").check();
      expect(await isDark(page)).toBe(false);
    },
  );

  it("fits a phone's screen", async () => {
    const { page } = await open({ viewport: { width: 360, height: 700 } });
    await unfoldAll(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

describe("the Markdown report, rendered", () => {
  it("makes no element, link or mention of hostile text", () => {
    const rendered = new MarkdownIt({ html: true, linkify: true }).render(out.read("report.md"));
    const elements = new Set([...rendered.matchAll(/<(\w+)/g)].map(([, name]) => name));
    expect([...elements].sort().join(" ")).toBe("code h1 h2 h3 li p pre strong table tbody td th thead tr ul");
    const outsideCode = rendered.replace(/<pre>[\s\S]*?<\/pre>/g, "");
    expect(outsideCode).toContain("&lt;script&gt;document.title=1&lt;/script&gt;");
    expect(outsideCode).not.toContain("@someone");
  });
});
