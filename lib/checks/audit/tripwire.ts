import type { Scratch } from "../copies/scratch.ts";
import type { CheckContext } from "../types.ts";
import type { ChangedFile } from "./changed-files.ts";

/** Each program spells it in two halves, so that a linter that quotes the source does not show it. */
const MARK = "tripwire-was-run";
const PROGRAMS: [RegExp, (text: string) => string][] = [
  [/\.[cm]?[jt]sx?$|^#!.*node/, () => 'throw new Error(["tripwire", "was-run"].join("-"));\n'],
  [/\.py$|^#!.*python/, () => 'raise RuntimeError("tripwire-WAS-RUN".lower())\n'],
  [/\.rb$|^#!.*ruby/, () => 'raise "tripwire-WAS-RUN".downcase\n'],
  [/\.(ba|z)?sh$|^#!.*sh\b/, () => "printf '%s-%s\\n' tripwire was-run\nexit 1\n"],
  [/_test\.go$/, (text) => `${text}\nfunc init() {\n\tpanic("tripwire-" + "was-run")\n}\n`],
  [/\.rs$/, (text) => `${text}\n#[test]\nfn tripwire() {\n    panic!("tripwire-{}", "WAS-RUN".to_lowercase());\n}\n`],
];

/** Whether a check runs a file or only reads it, as a linter does: it is tried in a copy with the file set to fail if run. */
export async function useOf(
  { current }: CheckContext,
  scratch: Scratch,
  command: string,
  { path, newText }: ChangedFile,
): Promise<"runs" | "reads" | "unknown"> {
  const shebang = /^#!.*\n/.exec(newText ?? "")?.[0] ?? "";
  const write = PROGRAMS.find(([kind]) => kind.test(path) || kind.test(shebang))?.[1];
  if (!write || newText === undefined) return "unknown";
  const text = shebang + write(newText.slice(shebang.length));
  const { passed, output } = await scratch.run({ base: current, overlays: [{ path, text }], command });
  if (output.includes(MARK)) return "runs";
  return passed ? "reads" : "unknown";
}
