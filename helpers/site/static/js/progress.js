// Shows what is solved: beside each exercise, in the contents, and in the "Your work" dialog.
"use strict";

marginBook.dom.load(marginBook.dom.url("_static/exercises.js")).then((chapters) => {
  const { work, dom } = marginBook;
  const { element } = dom;
  const dialog = document.querySelector("dialog.your-work");
  const status = dialog.querySelector("[role=status]");
  const picker = dialog.querySelector("input[type=file]");
  const solved = ({ page, keys }) => keys.filter((key) => work.isSolved(page, key)).length;
  const address = ({ page }) => dom.url(`${page}.html`);

  const marks = [...document.querySelectorAll(".cell.exercise")].map((exercise) => {
    const mark = element("span", { className: "solved", hidden: true }, "✓ Solved");
    exercise.closest("section").querySelector("h1, h2, h3, h4").append(mark);
    return [exercise.id, mark];
  });
  const links = [...document.querySelectorAll(".bd-docs-nav a")];
  const tallies = chapters.map((chapter) => {
    const tally = element("span", { className: "tally" });
    const isHere = chapter.page === DOCUMENTATION_OPTIONS.pagename;
    const leadsThere = (a) => (isHere ? a.matches(".current") : a.href === address(chapter));
    links.find(leadsThere)?.append(tally);
    return [chapter, tally];
  });

  function row(chapter) {
    const [value, max] = [solved(chapter), chapter.keys.length];
    const link = element("a", { href: address(chapter) }, chapter.title);
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, link),
      element("td", {}, element("progress", { value, max, ariaHidden: "true" })),
      element("td", {}, `${value} of ${max}`),
    );
  }

  function show() {
    for (const [key, mark] of marks)
      mark.hidden = !work.isSolved(DOCUMENTATION_OPTIONS.pagename, key);
    for (const [chapter, tally] of tallies) {
      const [count, total] = [solved(chapter), chapter.keys.length];
      tally.textContent = count ? `${count}/${total} solved` : "";
    }
    if (dialog.open) dialog.querySelector("tbody").replaceChildren(...chapters.map(row));
    document.querySelector(".not-kept").hidden = !work.refused;
  }

  async function importFile() {
    const [file] = picker.files;
    try {
      const { taken, passed } = work.import(file.size < 20e6 ? await file.text() : "");
      const kept = passed ? ` For ${passed} more, your work here was kept.` : "";
      status.textContent = `Imported ${taken} ${taken === 1 ? "entry" : "entries"}.${kept}`;
    } catch (error) {
      status.textContent = error.message;
    }
    picker.value = ""; // or choosing the same file again would do nothing
  }

  const onClick = (selector, action) =>
    document.querySelector(selector).addEventListener("click", action);
  onClick("button.open-work", () => {
    status.textContent = "";
    dialog.showModal();
    show();
  });
  onClick(".your-work .export", () => dom.save("margin-book-work.json", work.export()));
  onClick(".your-work .import", () => picker.click());
  onClick(".your-work .clear", () => {
    if (!confirm("Erase your answers, code and points in every chapter?")) return;
    work.clear();
    status.textContent = "Your work has been erased from this browser.";
  });
  picker.addEventListener("change", importFile);
  work.onChange(show);
  show();
  document.querySelector("button.open-work").hidden = false;
});
