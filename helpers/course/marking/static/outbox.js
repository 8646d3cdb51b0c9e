// Marks on their way to the gradebook. Each stays in the browser's storage until the server has
// it, so neither a server that is down nor a reload loses one.

import { Refusal, request, token } from "./api.js";

const RETRY_MS = 2000;
// Other courses and assignments may be served at the same address, under other tokens.
const PREFIX = `margin-book-mark:${token.slice(0, 8)}:`;

function read(key) {
  const entry = JSON.parse(localStorage.getItem(key));
  return entry && { ...entry, key };
}

export class Outbox extends EventTarget {
  /** Why the last try failed; empty if it did not. */
  trouble = "";
  #sending = false;
  #timer;

  constructor() {
    super();
    addEventListener("storage", () => this.#tell()); // another tab may send this one's entries
  }

  /**
   * Entries `{key, alias, question, mark, was}`. `mark` has `seen` and only the parts that were
   * changed, and `was` has what they replace. One with a `refusal` is not sent again.
   */
  get entries() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.sort().map(read).filter(Boolean);
  }

  get unsent() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  put({ alias, question, mark, was }) {
    // Tabs share the storage, and none may write over another's entry.
    const key = `${PREFIX}${alias}:${question}:${performance.timeOrigin}:${mark.seen}`;
    const earlier = read(key);
    mark = { ...earlier?.mark, ...mark };
    this.#write({ key, alias, question, mark, was: earlier?.was ?? was });
  }

  /** Sends a refused entry again, in place of the mark that overtook it. */
  insist({ refusal, stored, ...entry }) {
    this.#write({ ...entry, was: stored });
  }

  discard({ key }) {
    localStorage.removeItem(key);
    this.#tell();
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      for (let entry; (entry = this.unsent[0]); ) await this.#deliver(entry);
      this.trouble = "";
    } catch (error) {
      this.trouble = error.message;
      this.#timer = setTimeout(() => this.send(), RETRY_MS);
    }
    this.#sending = false;
    this.#tell();
  }

  async #deliver({ key, alias, question, mark, was }) {
    let outcome;
    try {
      await request(`answers/${alias}/${question}`, { ...mark, was });
      outcome = { was: { ...was, ...mark } };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcome = { refusal: error.message, stored: error.stored };
    }
    const now = read(key); // the marker may have gone on typing
    const isDone = !outcome.refusal && JSON.stringify(now?.mark) === JSON.stringify(mark);
    if (!now || isDone) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ ...now, ...outcome }));
  }

  #write(entry) {
    localStorage.setItem(entry.key, JSON.stringify(entry));
    this.#tell();
    this.send();
  }

  #tell() {
    this.dispatchEvent(new Event("change"));
  }
}
