import ignore, { type Ignore } from "ignore";
import { cleanText } from "../../text.ts";
import { textOf } from "../disk.ts";
import { onDisk } from "../names.ts";

/** The ignore rules in force in one folder: its own, then those of the folders above. */
export class IgnoreRules {
  private compiled?: Ignore;

  constructor(
    private readonly folder: string,
    private readonly text: string,
    private readonly ignoreCase: boolean,
    private readonly outer?: IgnoreRules,
  ) {}

  within(folder: string, text: string): IgnoreRules {
    return text === "" ? this : new IgnoreRules(folder, text, this.ignoreCase, this);
  }

  /** A folder's path ends in a slash. */
  ignores(path: string): boolean {
    const { ignored, unignored } = this.test(path);
    return ignored || (!unignored && (this.outer?.ignores(path) ?? false));
  }

  /** The rules for a folder that is not ignored. An outer rule that was overruled must not catch its content. */
  entering(folder: string): IgnoreRules {
    const outer = this.outer?.entering(folder);
    const overruled = this.test(`${folder}/`).ignored;
    if (!overruled && outer === this.outer) return this;
    const exception = overruled ? `\n!/${this.relative(folder).replace(/[\\*?[]/g, "\\$&")}/` : "";
    return new IgnoreRules(this.folder, this.text + exception, this.ignoreCase, outer);
  }

  private test(path: string) {
    this.compiled ??= ignore({ ignoreCase: this.ignoreCase, allowRelativePaths: true }).add(cleanText(this.text));
    return this.compiled.test(this.relative(path));
  }

  private relative(path: string): string {
    return this.folder === "" ? path : path.slice(this.folder.length + 1);
  }
}

/** A folder such as `.pytest_cache`: named as a cache, tagged as one, and ignoring all its own content. */
export function isToolCache(root: string, folder: string): boolean {
  return (
    /(^|\/)\.[\w.-]*cache$/.test(folder) &&
    textOf(onDisk(root, `${folder}/CACHEDIR.TAG`)).startsWith("Signature: 8a477f597d28d172789f06886806bc55") &&
    /^\*\r?$/m.test(textOf(onDisk(root, `${folder}/.gitignore`)))
  );
}
