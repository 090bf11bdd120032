import { StringDecoder } from "node:string_decoder";

const LONGEST_LINE = 1024 * 1024;

/** Gives each line with its ending as the bytes arrive. An endless line comes in pieces. */
export function forEachLine(onLine: (line: string) => unknown): { write(chunk: Buffer): void; end(): void } {
  const decoder = new StringDecoder();
  let rest = "";
  const flush = () => {
    if (rest !== "") onLine(rest);
    rest = "";
  };
  return {
    write(chunk) {
      const lines = (rest + decoder.write(chunk)).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) onLine(`${line}\n`);
      if (rest.length > LONGEST_LINE) flush();
    },
    end: flush,
  };
}
