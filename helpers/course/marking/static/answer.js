// Draws one student's answer: their work, the grader's verdict, and what was marked before.

import { address } from "./api.js";
import { $, element, figure } from "./dom.js";

export function drawAnswer(question, student, answer, anonymous) {
  const { mark, work, earlier } = answer;
  const view = (version) => drawWork(version, question, student.alias, anonymous);
  $("#notes").textContent = anonymous ? "" : student.notes.join("; ");
  $("#statement").innerHTML = answer.statement;
  const right = answer.right && ` The right answer is ${answer.right}.`;
  $("#verdict").textContent = verdict(question, answer) + right;
  const heading = mark.waits && element("h3", {}, "Now: changed since it was marked");
  $("#now").replaceChildren(...[heading, ...view(work)].filter(Boolean));
  $("#earlier").hidden = !mark.waits;
  $("#earlier").replaceChildren();
  if (!mark.waits) return;
  const outOf = earlier ? ` out of ${figure(earlier.points)}` : "";
  const given = mark.score === null ? "no mark" : `marked ${figure(mark.score)}${outOf}`;
  $("#earlier").append(
    element("h3", {}, `Before: ${given}`),
    element("p", { className: "notice" }, mark.comment),
    ...(earlier ? view(earlier) : [element("p", {}, "There is no copy of what was marked.")]),
  );
}

function verdict(question, { mark, cause, verdict: { answer, mistake, advice } }) {
  if (cause) return `The grader could not mark this: ${cause}.`;
  if (mark.automatic === null) return "";
  const read = answer && `It read the answer ${answer}.`;
  const score = `The grader gave ${figure(mark.automatic)} out of ${figure(question.points)}`;
  return `${score}${mistake && `: ${mistake}`}. ${read} ${advice}`;
}

function drawWork({ html, elsewhere, typed, files }, question, alias, anonymous) {
  const empty = element("p", { className: "notice" }, "Nothing is written at this question.");
  const parts = [html ? element("div", { innerHTML: html }) : empty];
  if (elsewhere) {
    parts.push(element("h3", {}, "Elsewhere in the notebook"));
    parts.push(element("div", { innerHTML: elsewhere }));
  }
  const unfolded = question.kind === "written" || !html;
  parts.push(...files.map((file, i) => drawFile(file, alias, anonymous && i + 1, unfolded)));
  if (typed) {
    const summary = element("summary", {}, "As typed");
    parts.push(element("details", {}, summary, element("pre", {}, typed)));
  }
  return parts;
}

/** With a `number`, the file goes by that: its name may be the student's. */
function drawFile({ name, digest, kind, html }, alias, number, open) {
  const shown = number ? `file-${number}${name.match(/\.\w+$/)?.[0] ?? ""}` : name;
  const src = address(`files/${alias}/${digest}`);
  const views = {
    pdf: () => element("iframe", { src: `${src}#navpanes=0&view=FitH`, title: shown, loading: "lazy" }),
    picture: () => element("img", { src, alt: shown, loading: "lazy" }),
    text: () => element("div", { innerHTML: html }),
  };
  const link = digest
    ? element("a", { href: src, download: shown }, "Download it")
    : "It could not be kept. Open it in the hand-in itself.";
  const summary = element("summary", {}, `Handed in with the notebook: ${shown}`);
  return element("details", { open }, summary, views[kind]?.(), element("p", {}, link));
}
