// The controls that give one answer its mark and its comment.

import { $, element, figure } from "./dom.js";

const MAX_SUGGESTIONS = 6;
const LOCKED = "Locked until you give a mark or keep the earlier one. Esc leaves this box.";
const NO_MARK = { score: null, ticks: [], comment: "" };

export class Panel {
  /** `save(mark, changes, was)` stores a mark. `comments()` gives the class's for this question. */
  constructor(save, comments) {
    this.save = save;
    this.comments = comments;
    $("#full").onclick = () => this.#giveFullMarks();
    $("#zero").onclick = () => this.#change({ score: 0, ticks: [] });
    $("#clear").onclick = () => this.#change({ score: null, ticks: [] });
    $("#keep").onclick = () => {
      const { score, ticks, comment } = this.mark;
      this.#change({ score, ticks, comment });
    };
    $("#score").onchange = () => this.commit();
    $("#comment").oninput = () => this.#change({ comment: $("#comment").value });
  }

  show(question, mark) {
    if (question !== this.question) this.#drawRubric(question);
    Object.assign(this, { question, mark, earlierComment: mark.waits ? mark.comment : "" });
    $("#controls").disabled = false;
    this.#draw();
  }

  /** While another answer is on its way, no key may mark it unseen. */
  close() {
    $("#controls").disabled = true;
  }

  /** Takes what is typed in the mark box. False if that is refused. */
  commit() {
    if ($("#controls").disabled || $("#score").value === this.#typed()) {
      this.#refuse("");
      return true;
    }
    const typed = $("#score").value.trim().replace(",", ".");
    if (!/^(\d+\.?\d*|\.\d+|)$/.test(typed)) return this.#refuse(`“${$("#score").value}”`);
    return this.#change({ score: typed ? Number(typed) : null, ticks: [] });
  }

  revert() {
    this.#draw();
  }

  /** A mark that waits counts for nothing until the marker keeps it. */
  get #current() {
    return this.mark.waits ? NO_MARK : this.mark;
  }

  #typed() {
    return this.#current.score === null ? "" : figure(this.#current.score);
  }

  #change(changes) {
    const was = this.#current;
    const { score, ticks, comment } = { ...was, ...changes };
    const stands = score === null || score === was.score;
    if (!stands && !(score >= 0 && score <= this.question.points)) return this.#refuse(figure(score));
    const sent = this.mark.waits ? { score, ticks, comment } : changes;
    this.mark = { ...this.mark, ...sent, waits: false };
    this.save(this.mark, sent, was);
    this.#draw();
    return true;
  }

  #refuse(what) {
    const range = `a mark is a number from 0 to ${figure(this.question?.points)}`;
    $("#refusal").textContent = what && `${what} was not saved: ${range}.`;
    $("#score").ariaInvalid = String(Boolean(what));
    return false;
  }

  #giveFullMarks() {
    const ticks = this.question.rubric.filter((line) => line.points > 0).map((line) => line.id);
    this.#change({ score: this.question.points, ticks });
  }

  #tick({ id }) {
    const was = this.#current.ticks;
    const lines = this.question.rubric.filter((line) => was.includes(line.id) !== (line.id === id));
    const sum = Number(figure(lines.reduce((total, line) => total + line.points, 0)));
    this.#change({ score: lines.length ? sum : null, ticks: lines.map((line) => line.id) });
  }

  #drawRubric({ rubric, points, model }) {
    const buttons = rubric.map((line, place) =>
      element(
        "button",
        { onclick: () => this.#tick(line) },
        element(place < 9 ? "kbd" : "span", {}, place < 9 && String(place + 1)),
        element("strong", {}, `${line.points < 0 ? "−" : "+"}${figure(Math.abs(line.points))}`),
        element("span", { innerHTML: line.html }),
      ),
    );
    $("#rubric").replaceChildren(...buttons);
    const total = figure(rubric.reduce((sum, line) => sum + Math.max(line.points, 0), 0));
    const mismatch = `The rubric adds up to ${total}, but the question is worth ${figure(points)}.`;
    $("#rubric-note").textContent = rubric.length && total !== figure(points) ? mismatch : "";
    $("#model").hidden = !model;
    $("#model div").innerHTML = model;
  }

  #draw() {
    const { question, mark } = this;
    const { ticks, comment } = this.#current;
    this.#refuse("");
    $("#score").value = this.#typed();
    $("#score").placeholder = mark.automatic === null || mark.waits ? "" : figure(mark.automatic);
    $("#out-of").textContent = `out of ${figure(question.points)}`;
    $("#clear span").textContent =
      mark.automatic === null ? "Unmark" : `The grader’s ${figure(mark.automatic)}`;
    $("#keep").hidden = !mark.waits || mark.score > question.points;
    $("#keep span").textContent = `Keep ${mark.score === null ? "the comment" : figure(mark.score)}`;
    question.rubric.forEach((line, place) => {
      $("#rubric").children[place].ariaPressed = String(ticks.includes(line.id));
    });
    if ($("#comment").value !== comment) $("#comment").value = comment;
    // A comment alone would settle a waiting mark, and lose it.
    $("#comment").readOnly = $("#reuse").hidden = mark.waits;
    $("#comment").placeholder = mark.waits ? LOCKED : "";
    this.#suggest(comment);
  }

  /** Each line of an earlier comment can be used again. Typing narrows the list. */
  #suggest(comment) {
    const uses = new Map();
    const linesOf = (text) => text.split("\n").map((line) => line.trim());
    for (const line of this.comments().flatMap(linesOf)) uses.set(line, (uses.get(line) ?? 0) + 1);
    // A new mark drops the comment on the earlier answer, though much of it may still hold.
    for (const line of linesOf(this.earlierComment)) uses.set(line, Number.MAX_SAFE_INTEGER);
    uses.delete("");
    const lines = linesOf(comment);
    const begun = uses.has(lines.at(-1)) ? "" : lines.pop().toLowerCase();
    const offered = [...uses.keys()]
      .filter((line) => !lines.includes(line) && line.toLowerCase().includes(begun))
      .sort((a, b) => uses.get(b) - uses.get(a))
      .slice(0, MAX_SUGGESTIONS);
    const use = (line) => this.#change({ comment: [...lines, line].join("\n") });
    $("#reuse").replaceChildren(
      ...offered.map((line) => element("button", { onclick: () => use(line) }, line)),
    );
  }
}
