import { matcherFor } from "../../engine/state/scope.ts";
import { attributeAt, type ScratchGit } from "../../system/git/scratch-git.ts";
import { listSome } from "../../text.ts";

const REASONS = {
  size: "NOT READ, for the size of the change",
  deleted: "Deleted, and too large to show",
  lock: "Left out as lock files",
  generated: "Left out as generated",
  binary: "Left out as binary",
  protected: "Left out as protected",
  nested: "Left out as uncommitted work in other repositories",
};

export interface LeftOut {
  path: string;
  why: keyof typeof REASONS;
}

const isLockFile = matcherFor([
  "**/{package-lock.json,npm-shrinkwrap.json,yarn.lock,pnpm-lock.yaml,bun.lock,bun.lockb,deno.lock}",
  "**/{poetry,uv,pdm,pixi,Pipfile,Cargo,Gemfile,composer,Podfile,pubspec,mix,flake}.lock",
  "**/{go.sum,go.work.sum,packages.lock.json,gradle.lockfile,Package.resolved,.terraform.lock.hcl}",
]);
const looksGenerated = matcherFor([
  "**/*.min.{js,mjs,css}",
  "**/*.{js,mjs,cjs,css,ts}.map",
  "**/*.{pb.go,pb.cc,pb.h,g.dart,freezed.dart,designer.cs}",
  "**/*_{pb2.py,pb2.pyi,pb2_grpc.py,pb.js,generated.go}",
  "**/*.generated.*",
  "**/{dist,node_modules,__generated__}/**",
]);

/** The lock files and generated files among the paths. Only the base's attributes count, or a change could hide itself. */
export async function machineWritten(scratch: ScratchGit, base: string, paths: readonly string[]): Promise<LeftOut[]> {
  if (paths.length === 0) return [];
  const attributes = await attributeAt(scratch, base, "linguist-generated", paths);
  return paths.flatMap((path, index): LeftOut[] => {
    const attribute = attributes[index];
    if (attribute === "unset" || attribute === "false") return [];
    if (isLockFile(path)) return [{ path, why: "lock" }];
    return attribute !== "unspecified" || looksGenerated(path) ? [{ path, why: "generated" }] : [];
  });
}

/** A sentence for each reason, naming up to `most` files. */
export function describeLeftOut(leftOut: readonly LeftOut[], most: number): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const paths = leftOut.filter(({ why }) => why === reason).map(({ path }) => path);
    return paths.length > 0 ? [`${words}: ${listSome(paths, most)}.`] : [];
  });
}
