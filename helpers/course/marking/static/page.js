// Moves through the class, one question at a time.

import { drawAnswer } from "./answer.js";
import { Refusal, request } from "./api.js";
import { $, count, element, figure } from "./dom.js";
import { Outbox } from "./outbox.js";
import { Panel } from "./panel.js";

const RETRY_MS = 2000;
const ANONYMOUS = "margin-book-hide-names";
const BUTTONS = {
  f: "#full",
  0: "#zero",
  x: "#clear",
  k: "#keep",
  arrowleft: "#previous",
  arrowright: "#following",
  enter: "#next",
};

let questions = [];
let students = [];
let question, student, ahead, retry, isHeld;
let ungraded = 0;
let visits = 0;
const outbox = new Outbox();
const panel = new Panel(save, () =>
  students.filter((other) => other !== student).map((other) => other.marks[question.name].comment),
);

const scoreOf = (mark) => (mark.waits ? null : (mark.score ?? mark.automatic));
const toMark = ({ name }) => students.filter((s) => scoreOf(s.marks[name]) === null);
const isFor = (q, s) => (entry) => entry.alias === s?.alias && entry.question === q?.name;
const isRefused = () => outbox.entries.filter(isFor(question, student)).some((e) => e.refusal);
const nameOf = (s) =>
  $("#anonymous").checked ? `Student ${students.indexOf(s) + 1}` : `${s.name} (${s.id})`.trim();

async function load() {
  panel.close();
  const unsent = outbox.unsent;
  const data = await request("class");
  ({ questions, students, ungraded } = data);
  // The roster's order would give the names away.
  if ($("#anonymous").checked) students.sort((a, b) => a.alias.localeCompare(b.alias));
  for (const s of students) {
    for (const q of questions) s.marks[q.name] = latest(q, s, s.marks[q.name], unsent);
  }
  document.title = $("#assignment").textContent = `Marking ${data.assignment}`;
  $("#question").replaceChildren(...questions.map(() => element("option")));
  $("#student").replaceChildren(...students.map(() => element("option")));
  question = ahead = undefined;
  const [name, alias] = location.hash.slice(1).split("/");
  const first =
    questions.find((q) => q.name === name) ??
    questions.find((q) => toMark(q).length) ??
    questions.find((q) => q.kind === "written") ??
    questions[0];
  const whom = students.find((s) => s.alias === alias) ?? toMark(first)[0] ?? students[0];
  if (whom) await visit(first, whom);
  else say("There is nothing to mark. Run “margin-book course grade”, and reload this page.");
}

/** The server's mark, unless a later one for the same work is still on its way. */
function latest(q, s, mark, unsent) {
  const entries = unsent.filter(isFor(q, s)).filter((entry) => entry.mark.seen === mark.seen);
  return entries.reduce((before, entry) => ({ ...before, ...entry.mark, waits: false }), mark);
}

function fetchAnswer(q, s) {
  const unsent = outbox.unsent;
  const answer = request(`answers/${s.alias}/${q.name}`).then((reply) => ({
    ...reply,
    mark: latest(q, s, reply.mark, unsent),
  }));
  answer.catch(() => {}); // one fetched ahead may never be waited for
  return { q, s, answer };
}

async function visit(q, s) {
  const turn = ++visits;
  const isNewQuestion = q !== question;
  [question, student] = [q, s];
  isHeld = isRefused();
  panel.close();
  history.replaceState(null, "", `#${q.name}/${s.alias}`);
  drawLists(isNewQuestion ? students : []);
  const coming = ahead?.s === s && ahead.q === q ? ahead : fetchAnswer(q, s);
  ahead = undefined;
  // What was fetched ahead may have failed before the server came back.
  const answer = await coming.answer.catch(() => fetchAnswer(q, s).answer);
  if (turn !== visits) return;
  s.marks[q.name] = answer.mark;
  say("");
  $("#who").textContent = nameOf(s);
  if (isNewQuestion) $("#prompt").innerHTML = q.prompt;
  $("#whole").open = false;
  drawAnswer(q, s, answer, $("#anonymous").checked);
  panel.show(q, answer.mark);
  if (isHeld) panel.close(); // or the rest of a comment would be taken for keys that give marks
  drawLists([s]);
  drawSaving();
  $("#work").scrollTop = 0;
  scrollTo(0, 0);
  $("#work").focus({ preventScroll: true });
  const [nextQuestion, next] = nextToMark() ?? [q, students[students.indexOf(s) + 1]];
  if (next) ahead = fetchAnswer(nextQuestion, next);
}

/** The next answer without a mark: in this question first, and then in the others. */
function nextToMark() {
  const after = (list, item) => {
    const place = list.indexOf(item);
    return [...list.slice(place + 1), ...list.slice(0, place)];
  };
  const left = new Set(toMark(question));
  const next = after(students, student).find((s) => left.has(s));
  if (next) return [question, next];
  const other = after(questions, question).find((q) => toMark(q).length);
  return other && [other, toMark(other)[0]];
}

function save(mark, changes, was) {
  student.marks[question.name] = mark;
  const { alias } = student;
  outbox.put({ alias, question: question.name, mark: { seen: mark.seen, ...changes }, was });
  drawLists([student]);
}

/** Runs a step that needs the server, again and again until it answers. */
async function persist(step) {
  clearTimeout(retry);
  try {
    await step();
  } catch (error) {
    say(`This cannot be shown: ${error.message}`);
    if (!(error instanceof Refusal)) retry = setTimeout(() => persist(step), RETRY_MS);
  }
}

function go(q, s) {
  if (!panel.commit()) return drawLists([]);
  if (s) persist(() => visit(q, s));
}

function say(message) {
  $("#message").textContent = message;
  $("#message").hidden = !message;
  $("#answer").hidden = Boolean(message);
  $("#panel").hidden = !student;
}

function drawLists(changed) {
  const left = questions.map((q) => toMark(q).length);
  questions.forEach((q, place) => {
    $("#question").options[place].text = `${q.title}${left[place] ? ` (${left[place]} left)` : ""}`;
  });
  for (const s of changed) {
    const mark = s.marks[question.name];
    const score = scoreOf(mark);
    const state = mark.waits ? "changed" : score === null ? "to mark" : figure(score);
    $("#student").options[students.indexOf(s)].text = `${nameOf(s)}: ${state}`;
  }
  $("#question").selectedIndex = questions.indexOf(question);
  $("#student").selectedIndex = students.indexOf(student);
  const all = left.reduce((sum, number) => sum + number);
  const here = left[questions.indexOf(question)];
  const counts = all ? `${here} left in this question, ${all} in all` : "Everything is marked";
  $("#left").textContent = counts + (ungraded ? `; ${ungraded} not graded yet` : "");
  $("#previous").disabled = student === students[0];
  $("#following").disabled = student === students.at(-1);
  $("#next").disabled = !nextToMark();
}

function drawSaving() {
  const unsent = outbox.unsent.length;
  const lines = outbox.entries.filter((entry) => entry.refusal).map(drawRefusal);
  if (outbox.trouble && unsent) {
    const kept = "This browser keeps what you enter, and tries again until it is saved.";
    const lead = element("strong", {}, `${count(unsent, "mark")} not saved: `);
    lines.unshift(element("p", {}, lead, `${outbox.trouble}\n${kept}`));
  }
  const text = lines.map((line) => line.textContent).join("");
  if ($("#alarm").textContent !== text) $("#alarm").replaceChildren(...lines);
  $("#alarm").hidden = !lines.length;
  const mark = student?.marks[question?.name];
  const isGiven = mark && !mark.waits && (mark.score !== null || mark.comment);
  const pending = outbox.trouble ? "Not saved" : "Saving…";
  const state = unsent ? pending : isGiven ? "Saved" : "";
  $("#saved").textContent = isRefused() ? "See the red bar" : state;
}

function drawRefusal(entry) {
  const s = students.find(({ alias }) => alias === entry.alias);
  const q = questions.find(({ name }) => name === entry.question);
  const { refusal, mark, stored } = entry;
  const button = (label, onclick) => element("button", { onclick }, label);
  const isInView = () => isFor(question, student)(entry);
  const settle = (how) => () => {
    outbox[how](entry);
    if (!isInView()) persist(load); // the answer in view is loaded anew when its hold ends
  };
  const choices = stored
    ? [button("Keep what is stored", settle("discard")), button("Use mine", settle("insist"))]
    : [button("Dismiss", settle("discard"))];
  return element(
    "p",
    {},
    element("strong", {}, `Not saved${s && q ? ` for ${nameOf(s)}, ${q.title}` : ""}: `),
    `${refusal}.\n`,
    stored && `Stored now: ${inWords(stored)}\n`,
    `You had entered: ${inWords(mark)}\n`,
    ...choices,
    s && q && !isInView() && button("Show it", () => go(q, s)),
  );
}

function inWords({ score = null, comment }) {
  const parts = [score !== null && figure(score), comment && `“${comment}”`];
  return parts.filter(Boolean).join(" and ") || "no mark";
}

function onKey(event) {
  const key = event.key.toLowerCase();
  const { target } = event;
  const leave = () => $("#work").focus({ preventScroll: true });
  if (target === $("#score") || target === $("#comment")) {
    if (key === "escape") {
      panel.revert();
      leave();
    } else if (key === "enter" && (target === $("#score") || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (!panel.commit()) return;
      leave();
      $("#next").click();
    }
    return;
  }
  // A key that is held down would mark answers that nobody has read.
  if (event.ctrlKey || event.metaKey || event.altKey || (event.repeat && key.length === 1)) return;
  if (target.matches("select") || (key === "enter" && target.matches("button, a, summary"))) return;
  const box = { m: $("#score"), c: $("#comment") }[key];
  const button = BUTTONS[key] ? $(BUTTONS[key]) : $("#rubric").children[Number(key) - 1];
  if (!box && !button) return;
  event.preventDefault();
  box?.focus();
  if (box === $("#score")) box.select();
  if (button && !button.hidden && !button.matches(":disabled")) button.click();
}

$("#work").tabIndex = 0;
$("#anonymous").checked = localStorage.getItem(ANONYMOUS) === "true";
$("#anonymous").onchange = () => {
  localStorage.setItem(ANONYMOUS, $("#anonymous").checked);
  persist(load);
};
$("#question").onchange = ({ target }) => {
  const chosen = questions[target.selectedIndex];
  go(chosen, toMark(chosen)[0] ?? student);
};
$("#student").onchange = ({ target }) => go(question, students[target.selectedIndex]);
$("#previous").onclick = () => go(question, students[students.indexOf(student) - 1]);
$("#following").onclick = () => go(question, students[students.indexOf(student) + 1]);
$("#next").onclick = () => go(...(nextToMark() ?? []));
$("#whole").ontoggle = async () => {
  const [turn, view] = [visits, $("#whole div")];
  view.replaceChildren();
  if (!$("#whole").open) return;
  const { html, error } = await request(`notebooks/${student.alias}`).catch((error) => ({ error }));
  if (turn !== visits) return;
  if (error) view.textContent = `This cannot be shown: ${error.message}`;
  else view.innerHTML = html;
};
// After a click, Enter should go on to the next answer and not press the same button again.
$("#panel").addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button")) $("#work").focus({ preventScroll: true });
});
outbox.addEventListener("change", () => {
  drawSaving();
  if (!student || isHeld === isRefused()) return;
  isHeld = !isHeld;
  persist(load);
});
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => {
  panel.commit();
  if (outbox.trouble && outbox.unsent.length) event.preventDefault();
});
persist(load).then(() => outbox.send());
