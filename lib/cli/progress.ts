import type { Ledger } from "../engine/state/ledger.ts";
import { currentRound } from "../engine/state/phase.ts";
import type { Settings } from "../engine/state/settings.ts";
import { activityOf, roundLine, settingsLine } from "../engine/wording.ts";
import { coloursFor, write } from "../system/output.ts";
import { duration, oneLine, printable } from "../text.ts";

const CLEAR_BELOW = "\r\u001b[J";
const [NO_WRAP, WRAP] = ["\u001b[?7l", "\u001b[?7h"];
const MOST_CALLS_SHOWN = 6;

/** The stage, with how much of a review of several calls is done, and then each task under way with its own time. */
function liveLines(stage: string, { pending, reviewing, settings }: Ledger["run"]): string[] {
  const done = reviewing?.heard.length ?? 0;
  const calls = reviewing?.names.length ?? 0;
  const more = pending.length - MOST_CALLS_SHOWN;
  return [
    calls > 1 ? `${stage}: ${done} of ${calls} calls done` : stage,
    ...pending
      .slice(0, MOST_CALLS_SHOWN)
      .map(
        ({ work, issued_at }) =>
          `  ${duration(Date.now() - Date.parse(issued_at)).padStart(6)}  ${activityOf(work, settings)}`,
      ),
    ...(more > 0 ? [`  and ${more} more`] : []),
  ];
}

/** A run's progress on stderr: a line an event, and in a terminal last lines that keep the time of each call. */
export class Progress {
  readonly #began = Date.now();
  readonly #told = new Set<string>();
  readonly #colours = coloursFor(process.stderr);
  readonly #clock =
    process.stderr.isTTY && process.env.TERM !== "dumb" ? setInterval(() => this.#drawClock(), 1000).unref() : null;
  #live: () => string[] = () => [];
  #rowsAbove = 0;
  #held: string[] | null = null;

  /** Keeps every line until `close`. */
  hold(): void {
    this.#held = [];
  }

  showSettings(settings: Settings): void {
    this.#tell("settings", settingsLine(settings));
  }

  show(ledger: Ledger): void {
    const { run, result } = ledger;
    this.showSettings(run.settings);
    ledger.rounds.forEach((round, index) => {
      if (round.run === run.id) this.#tell(`round ${index}`, roundLine(round));
    });
    // The summary holds the notes of the last step.
    if (!result) for (const note of run.notes) this.#tell(note, `Note: ${note}`);
    const round = currentRound(ledger);
    const stage = run.finalizing ? "Finalize" : round === 0 ? "Start" : `Round ${round}`;
    for (const { ticket, work, delay_ms, problems } of run.pending) {
      const delay = delay_ms > 0 ? `, after waiting ${duration(delay_ms)}` : "";
      this.#tell(
        `${ticket} ${problems.length}`,
        `${stage}: ${activityOf(work, run.settings)}${problems.length > 0 ? ", asked to mend its reply" : delay}`,
      );
    }
    this.#live = () => liveLines(stage, run);
    if (this.#clock) this.#drawClock();
  }

  close(): void {
    if (this.#clock) clearInterval(this.#clock);
    write(this.#erase() + (this.#held?.join("") ?? ""), process.stderr);
  }

  #tell(key: string, text: string): void {
    if (this.#told.has(key)) return;
    this.#told.add(key);
    const line = `${this.#colours.dim(this.#stamp())} ${printable(oneLine(text))}\n`;
    if (this.#held) this.#held.push(line);
    else write(this.#erase() + line, process.stderr);
  }

  #drawClock(): void {
    const [first = "Starting", ...calls] = this.#live();
    // Lines that wrap or scroll away cannot be cleared, and the terminal may add a ^C to the last.
    const lines = [`${this.#stamp()} … ${first}`, ...calls]
      .slice(0, process.stderr.rows || undefined)
      .map((line) => printable(line).slice(0, (process.stderr.columns || 80) - 3));
    write(this.#erase() + NO_WRAP + this.#colours.yellow(lines.join("\n")) + WRAP, process.stderr);
    this.#rowsAbove = lines.length - 1;
  }

  #erase(): string {
    const up = this.#rowsAbove > 0 ? `\u001b[${this.#rowsAbove}A` : "";
    this.#rowsAbove = 0;
    return this.#clock ? up + CLEAR_BELOW : "";
  }

  #stamp(): string {
    return `[${duration(Date.now() - this.#began).padStart(6)}]`;
  }
}
