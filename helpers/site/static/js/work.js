// The reader's answers, code and points, kept in this browser. docs/site.md gives the format.
"use strict";
{
  const FORMAT = "margin-book-work";
  const VERSION = 1;
  // An item for each entry, so that two tabs never overwrite each other's work.
  const PREFIX = `${FORMAT}:${VERSION}:`;
  const restorers = new Map();
  const listeners = [];

  const here = (key) => `${DOCUMENTATION_OPTIONS.pagename}#${key}`;
  const isEntry = (entry) => typeof entry?.text === "string" && Number.isFinite(entry.saved);
  /** Work outranks an empty entry, which a mere Run or Reset leaves. Otherwise the later does. */
  const outranks = (a, b) => (!a.text === !b.text ? a.saved >= b.saved : !b.text);
  const announce = () => listeners.forEach((listener) => listener());

  function refuse(reason) {
    throw Error(`${reason} Nothing was changed.`);
  }

  function read(name) {
    try {
      const entry = JSON.parse(localStorage.getItem(PREFIX + name));
      return isEntry(entry) ? entry : undefined;
    } catch {
      return undefined; // storage is switched off, or the item is not ours
    }
  }

  /** Stores an entry, and returns false if the browser refuses. Once solved, always solved. */
  function write(name, entry) {
    const solved = Boolean(entry.solved || read(name)?.solved);
    try {
      localStorage.setItem(PREFIX + name, JSON.stringify({ ...entry, solved }));
      return true;
    } catch {
      return false;
    }
  }

  const names = () =>
    Object.keys(localStorage)
      .filter((item) => item.startsWith(PREFIX))
      .map((item) => item.slice(PREFIX.length));

  function restoreAll() {
    restorers.forEach((restore, name) => restore(read(name)));
    announce();
  }

  marginBook.work = {
    refused: false,
    isSolved: (page, key) => Boolean(read(`${page}#${key}`)?.solved),
    onChange: (listener) => listeners.push(listener),

    save(key, entry) {
      this.refused = !write(here(key), { ...entry, saved: Date.now() });
      announce();
    },

    /** Calls `restore` with the entry now, and whenever an import or another tab changes it. */
    restore(key, restore) {
      restorers.set(here(key), restore);
      restore(read(here(key)));
    },

    export() {
      const entries = Object.fromEntries(names().map((name) => [name, read(name)]));
      return JSON.stringify({ format: FORMAT, version: VERSION, entries }, null, 1);
    },

    /** Merges an export. Returns the counts taken and passed. */
    import(text) {
      let file;
      try {
        file = JSON.parse(text);
      } catch (error) {
        if (text.includes(FORMAT)) refuse(`That file was edited or cut short (${error.message}).`);
      }
      if (file?.format !== FORMAT) refuse("That is not a file that Export wrote.");
      if (file.version > VERSION) refuse("That file comes from a later edition of the book.");
      const entries = Object.entries(file.entries ?? {});
      for (const [name, entry] of entries) {
        if (!isEntry(entry)) refuse(`In that file, “${name}” lacks its text or its time.`);
      }
      let taken = 0;
      try {
        for (const [name, entry] of entries) {
          const mine = read(name);
          const isTaken = !mine || outranks(entry, mine);
          if (!write(name, isTaken ? entry : { ...mine, solved: entry.solved })) {
            throw Error("This browser has no room for all of that file.");
          }
          taken += isTaken;
        }
      } finally {
        restoreAll();
      }
      return { taken, passed: entries.length - taken };
    },

    clear() {
      names().forEach((name) => localStorage.removeItem(PREFIX + name));
      restoreAll();
    },
  };

  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(PREFIX)) return;
    const name = key.slice(PREFIX.length);
    restorers.get(name)?.(read(name));
    announce();
  });
  // A page that Back revives has heard none of those events.
  addEventListener("pageshow", (event) => event.persisted && restoreAll());
}
