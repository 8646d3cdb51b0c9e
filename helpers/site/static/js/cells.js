// Cells that the reader can edit and run, code exercises among them.
"use strict";
{
  const { dom, work, python, runtime } = marginBook;
  // Every code cell of the chapter as it now stands, the hidden ones too.
  const sources = JSON.parse(document.querySelector("script.cells")?.text ?? "[]");
  const cells = new Map();

  function startCell(cell) {
    const tools = cell.querySelector(".cell-tools");
    const [key, { position }] = [cell.id, tools.dataset];
    const original = sources[position];
    const check = cell.matches(".exercise") ? original.trim().split("\n").at(-1) : "";
    const [run, stop, reset] = [".run", ".stop", ".reset"].map((b) => tools.querySelector(b));
    const status = tools.querySelector("[role=status]");
    const output = cell.querySelector("output");
    const listing = cell.querySelector(".cell_input .highlight");
    let running, loading, replaceCode, isReplacing;
    cells.set(Number(position), cell);

    function show(state, ...content) {
      if (state) cell.dataset.state = state;
      else delete cell.dataset.state;
      output.replaceChildren(...content);
      fitOutput();
    }

    /** A printed table scrolls, since wrapping would scramble it. A keyboard must reach it then. */
    function fitOutput() {
      output.classList.toggle("columns", output.textContent.match(/^.*\S {2,}\S/gm)?.length > 1);
      const scrolls = (side) => output[`scroll${side}`] > output[`client${side}`];
      if (output.firstChild && ["Width", "Height"].some(scrolls)) output.tabIndex = 0;
      else output.removeAttribute("tabindex");
    }

    function setCode(code) {
      if (code === sources[position]) return;
      sources[position] = code;
      isReplacing = true;
      if (replaceCode) replaceCode(code);
      else listing.querySelector("pre").textContent = code;
      isReplacing = false;
    }

    function keep(verdict = {}) {
      // An empty text stands for the book's own code.
      work.save(key, { text: sources[position] === original ? "" : sources[position], ...verdict });
      cell.classList.toggle("edited", sources[position] !== original);
    }

    function onEdit(code) {
      if (isReplacing) return;
      sources[position] = code;
      cell.classList.add("stale");
      keep();
    }

    async function openEditor() {
      const editor = await import(dom.url(`${runtime.path}editor.js`));
      const attributes = { "aria-label": "Python code", "aria-describedby": `keys-${position}` };
      listing.replaceChildren();
      replaceCode = editor.openEditor(listing, {
        code: sources[position],
        attributes,
        onEdit,
        onRun,
      });
    }

    function ending({ error, cell: source, lacks, right }) {
      if (lacks)
        return ["failed", `This needs ${lacks}, which this page lacks. Run it in the notebook.`];
      if (!error) return [{ true: "right", false: "wrong" }[right] ?? "done"];
      const earlier = cells.get(source);
      if (!earlier || earlier === cell) return ["failed", error];
      return [
        "failed",
        `${error}\n`,
        dom.element("a", { href: `#${earlier.id}` }, "Go to that cell"),
      ];
    }

    async function onRun() {
      if (running) return;
      running = new AbortController();
      const code = sources[position];
      cell.classList.remove("stale");
      show("running");
      [run.ariaDisabled, output.ariaBusy, stop.hidden] = ["true", "true", false];
      const onText = (text) => output.append(text);
      const options = { sources: sources.slice(0, Number(position) + 1), check };
      const [state, ...message] = await python("run", options, {
        status,
        onText,
        signal: running.signal,
      })
        .then(ending)
        .catch((error) => ["failed", error.message]);
      if (message.length) output.append(dom.element("span", { className: "error" }, ...message));
      if (!output.textContent) status.textContent = "Done. It printed nothing.";
      if (document.activeElement === stop) run.focus();
      [run.ariaDisabled, output.ariaBusy, stop.hidden, running] = [null, null, true, null];
      cell.dataset.state = state;
      fitOutput();
      const isVerdict = check && ["right", "wrong"].includes(state);
      if (isVerdict && code === sources[position]) {
        keep({ verdict: output.textContent, right: state === "right", solved: state === "right" });
      }
    }

    run.addEventListener("click", onRun);
    stop.addEventListener("click", () => running.abort());
    reset.addEventListener("click", () => {
      running?.abort();
      // After the stopped run has had its say.
      setTimeout(() => {
        const wasEdited = sources[position] !== original;
        setCode(original);
        keep();
        show(null);
        cell.classList.remove("stale");
        status.textContent =
          wasEdited && replaceCode ? "Undo in the editor brings your code back." : "";
      });
    });
    work.restore(key, (entry) => {
      setCode(entry?.text || original);
      cell.classList.toggle("edited", sources[position] !== original);
      cell.classList.toggle("stale", sources[position] !== original && !entry.verdict);
      if (running) return;
      if (entry?.verdict) show(entry.right ? "right" : "wrong", String(entry.verdict));
      else show(null);
    });
    if (dom.onDisk) return;
    dom.whenNear(cell, () => {
      loading ??= openEditor().catch(() => {
        status.textContent = "The editor did not load. Reload the page to edit this code.";
      });
    });
  }

  document.querySelectorAll(".runnable").forEach(startCell);
}
