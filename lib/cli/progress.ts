import type { Ledger } from "../engine/state/ledger.ts";
import { currentRound } from "../engine/state/phase.ts";
import { activityOf, roundLine, settingsLine } from "../engine/wording.ts";
import { coloursFor, write } from "../system/output.ts";
import { duration, listSome, oneLine, printable } from "../text.ts";

const CLEAR_LINE = "\r\u001b[2K";

/** A run's progress on stderr: a line an event, and in a terminal a last line that keeps the time. */
export class Progress {
  readonly #began = Date.now();
  readonly #told = new Set<string>();
  readonly #colours = coloursFor(process.stderr);
  readonly #clock =
    process.stderr.isTTY && process.env.TERM !== "dumb" ? setInterval(() => this.#drawClock(), 1000).unref() : null;
  #now = "";
  #held: string[] | null = null;

  /** Keeps every line until `close`. */
  hold(): void {
    this.#held = [];
  }

  show(ledger: Ledger): void {
    const { run, result } = ledger;
    this.#tell("settings", settingsLine(ledger));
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
        `${stage}: ${activityOf(work)}${problems.length > 0 ? ", asked to mend its reply" : delay}`,
      );
    }
    this.#now = listSome(
      run.pending.map(({ work }) => activityOf(work)),
      2,
    );
  }

  close(): void {
    if (this.#held) write(this.#held.join(""), process.stderr);
    if (!this.#clock) return;
    clearInterval(this.#clock);
    write(CLEAR_LINE, process.stderr);
  }

  #tell(key: string, text: string): void {
    if (this.#told.has(key)) return;
    this.#told.add(key);
    const line = `${this.#colours.dim(this.#stamp())} ${printable(oneLine(text))}\n`;
    if (this.#held) this.#held.push(line);
    else write(this.#clock ? CLEAR_LINE + line : line, process.stderr);
  }

  #drawClock(): void {
    // A line that wraps cannot be cleared, and the terminal may add a ^C to it.
    const line = printable(`${this.#stamp()} … ${this.#now}`).slice(0, (process.stderr.columns || 80) - 3);
    write(CLEAR_LINE + this.#colours.yellow(line), process.stderr);
  }

  #stamp(): string {
    return `[${duration(Date.now() - this.#began).padStart(6)}]`;
  }
}
