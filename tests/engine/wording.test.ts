import { describe, expect, it } from "vitest";
import { begin, idAt, report } from "./world.ts";

describe("a finding's words", () => {
  const old = report(2, { title: "Off by one", suggestion: "Use <." });

  it.each(["Escape it.", undefined])("are the new report's when its place is reported again (%s)", (suggestion) => {
    const world = begin().review([old]).attempt().review();
    world.begin().review([report(2, { title: "Injection", evidence: "", suggestion })]);
    expect(world.finding(idAt(2))).toMatchObject({
      status: "open",
      title: "Injection",
      evidence: "",
      suggestion: suggestion ?? null,
    });
  });

  it("are the new report's after a fresh start dropped it", () => {
    const world = begin().review([old]).stop();
    world.begin({ fresh: true }).review([report(2, { title: "Injection" })]);
    expect(world.finding(idAt(2))).toMatchObject({ title: "Injection", suggestion: null });
  });

  it("are a tool's latest", () => {
    const world = begin({ reviewer: ["command:lint"] }).review([old], null);
    world
      .attempt()
      .audit()
      .review([report(2, { title: "Off by two" })], null);
    expect(world.finding(idAt(2))).toMatchObject({ title: "Off by two", suggestion: null });
  });
});
