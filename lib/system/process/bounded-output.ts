import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Keeps the start and the end of a stream, where a tool names its problem and gives its summary. */
export class BoundedOutput {
  readonly #maxBytes: number;
  readonly #headLimit: number;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;
  #totalBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#headLimit = Math.floor(maxBytes / 3);
  }

  get cut(): boolean {
    return this.#totalBytes > this.#maxBytes;
  }

  add(chunk: Buffer): void {
    this.#totalBytes += chunk.length;
    const forHead = chunk.subarray(0, this.#headLimit - this.#headBytes);
    if (forHead.length > 0) this.#head.push(forHead);
    this.#headBytes += forHead.length;

    this.#tail.push(chunk.subarray(forHead.length));
    this.#tailBytes += chunk.length - forHead.length;
    for (let oldest = this.#tail[0]; oldest; oldest = this.#tail[0]) {
      if (this.#tailBytes - oldest.length < this.#maxBytes - this.#headLimit) break;
      this.#tailBytes -= oldest.length;
      this.#tail.shift();
    }
  }

  text(): string {
    if (!this.cut) return legacyHookDecode(Buffer.concat([...this.#head, ...this.#tail]));
    const tail = Buffer.concat(this.#tail).subarray(this.#headLimit - this.#maxBytes);
    return `${Buffer.concat(this.#head)}\n[${this.#totalBytes - this.#maxBytes} bytes left out]\n${tail}`;
  }
}
