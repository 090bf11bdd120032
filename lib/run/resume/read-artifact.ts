import { isWhole, type Ledger } from "../../engine/state/ledger.ts";
import { InputError } from "../../errors.ts";
import { ARTIFACT_FILES } from "../../report/artifact-names.ts";
import { readPlainFile, readRoundFiles } from "../../report/round-files.ts";
import { digest } from "../../store/ledger-address.ts";
import { parseJson, parseLedger } from "../../store/parse-ledger.ts";
import { type Manifest, manifestSchema } from "./artifact-files.ts";

export interface Artifact {
  manifest: Manifest;
  ledger: Ledger;
  patch: Buffer;
  roundFiles: Map<string, Buffer>;
}

/** Reads an artifact whole, by names of our own. */
export function readArtifact(folder: string): Artifact {
  const damaged = (why: string) =>
    new InputError(
      `${folder} is no whole artifact: ${why}.`,
      "Name the unpacked folder that `code-improver report --artifact` or the action wrote.",
    );
  const read = (name: string) => {
    const content = readPlainFile(folder, name);
    if (content) return content;
    const wasRefused = readPlainFile(folder, ARTIFACT_FILES.refusal) !== null;
    throw damaged(wasRefused ? "its job was refused before a run began" : `it has no file ${name}`);
  };
  const json = (name: string) => parseJson(read(name).toString(), `${folder}/${name}`);

  const manifest = manifestSchema.safeParse(json(ARTIFACT_FILES.manifest)).data;
  if (!manifest) throw damaged(`${ARTIFACT_FILES.manifest} is damaged, or from a newer code-improver`);
  const ledger = parseLedger(read(ARTIFACT_FILES.ledger).toString(), `${folder}/${ARTIFACT_FILES.ledger}`);
  if (!isWhole(ledger)) throw damaged("its ledger is of version 1");
  if (!ledger.result) throw damaged("its run has not ended");
  // Some CI systems drop an empty file.
  const patch = manifest.patch_sha256 === digest("") ? Buffer.alloc(0) : read(ARTIFACT_FILES.patch);
  if (digest(patch) !== manifest.patch_sha256) throw damaged(`${ARTIFACT_FILES.patch} was changed or cut short`);
  return { manifest, ledger, patch, roundFiles: readRoundFiles(ledger, folder) };
}
