import { describe, expect, it } from "vitest";
import { sarifReport } from "../../lib/report/sarif.ts";
import { report, World } from "../engine/world.ts";
import { Ajv, require } from "../full/tools.ts";
import { cli } from "../support/cli.ts";
import { HOSTILE, sampleRun } from "./sample.ts";

const ajv = new Ajv({ schemaId: "auto", format: "full", allErrors: true });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
const errorsIn = (log) => (validate(JSON.parse(JSON.stringify(log))) ? [] : validate.errors);

describe("SARIF against the 2.1.0 schema", () => {
  it("is valid for a real run with hostile findings, which the validator would notice if it were not", async () => {
    const { repo } = await sampleRun(HOSTILE);
    const log = JSON.parse((await cli(repo.root, ["report", "--format", "sarif"])).stdout);
    expect(errorsIn(log)).toEqual([]);
    const { results } = log.runs[0];
    expect(results.map(({ ruleId, level }) => `${level} ${ruleId}`)).toEqual(["error rounding", "warning style"]);
    const { artifactLocation } = results[0].locations[0].physicalLocation;
    expect(artifactLocation.uri).toBe("src/caf%C3%A9.js");

    artifactLocation.uri = "src/café 1.js";
    expect(errorsIn(log)).toMatchObject([{ keyword: "format" }]);
  });

  it.each([
    ["a clean run", (world) => world.review()],
    ["a run that reviewed nothing", (world) => world.stop()],
    [
      "findings with no line, no file or an odd one",
      (world) =>
        world.review(
          ["", "../out.js", "c:x #1?.js", "src/\udc80"].map((file) =>
            report(0, { file, class: "__proto__", severity: "info" }),
          ),
        ),
    ],
  ])("is valid for %s", (_, play) => {
    expect(errorsIn(sarifReport(play(new World().begin()).ledger))).toEqual([]);
  });
});
