/** The arguments of one `go test`, in their order. */
export interface GoCommand {
  /** Up to the word `test`, with a -C, which must come first. */
  before: string[];
  flags: string[];
  targets: string[];
  after: string[];
  /** The flags that decide which files a package has. */
  buildFlags: string[];
  has(flag: string): boolean;
}

const TAKES_VALUE = new Set(
  `asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode coverpkg coverprofile cpu
  cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate
  mod modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout
  toolexec trace vet`.split(/\s+/),
);

/** Null for any command that runs no tests. */
export function readGoCommand(args: readonly string[]): GoCommand | null {
  const rest = [...args];
  const takeFolder = () => rest.splice(0, rest[0] === "-C" ? 2 : Number(rest[0]?.startsWith("-C=") ?? 0));
  const before = takeFolder();
  if (rest.shift() !== "test") return null;
  before.push("test", ...takeFolder());

  const set = new Map<string, string>();
  const command: GoCommand = {
    before,
    flags: [],
    targets: [],
    after: [],
    buildFlags: [],
    has: (flag) => set.has(flag) && set.get(flag) !== "false",
  };
  for (const word of process.env.GOFLAGS?.split(/\s+/) ?? []) set.set(...flagOf(word));
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [name, value] = flagOf(word);
    if (name === "args") command.after.push("-args", ...rest.splice(0));
    else if (!word.startsWith("-")) (command.after.length > 0 ? command.after : command.targets).push(word);
    else {
      const words = [word, ...rest.splice(0, Number(TAKES_VALUE.has(name) && !word.includes("=")))];
      set.set(name, value);
      (command.targets.length > 0 ? command.after : command.flags).push(...words);
      if (/^(tags|mod|modfile|overlay|race)$/.test(name)) command.buildFlags.push(...words);
    }
  }
  return ["c", "n", "list", "fuzz", "h", "help"].some(command.has) ? null : command;
}

function flagOf(word: string): [name: string, value: string] {
  const [, name = "", value = ""] = /^--?(?:test\.)?([^=]*)=?(.*)$/s.exec(word) ?? [];
  return [name, value];
}
