// Starts a playground when the reader asks, from a shared link or from the points left last time.
"use strict";

for (const figure of document.querySelectorAll("figure.playground[data-setup]")) {
  const { dom, work, python } = marginBook;
  const { kind, state: opening } = JSON.parse(figure.dataset.setup);
  const key = `${kind}-playground`;
  const start = figure.querySelector("button.start");
  const status = figure.querySelector("[role=status]");
  const label = start.textContent;
  const button = (words, onclick) => dom.element("button", { type: "button", onclick }, words);
  const notice = dom.element(
    "div",
    { className: "tools shared", hidden: true },
    dom.element("p", {}, "These are shared points. Moving them leaves yours as they were."),
    button("Back to mine", () => offer(null).then(focusPoint)),
    button("Replace mine with these", () => (keep(), focusPoint())),
  );
  let own = ""; // the reader's stored state, as JSON; "" for the book's
  let link = null; // the state in a link that has been followed, as the address has it
  let turns = 0;
  let shown, isShared, show, pending;

  const draw = (state) => python("draw", { kind, state }, { status });
  const focusPoint = () => figure.querySelector("[tabindex='0']").focus({ preventScroll: true });
  const hashOf = (state) => `#${key}=${encodeURIComponent(JSON.stringify(state))}`;

  function setShared(value) {
    clearTimeout(pending);
    isShared = value;
    notice.hidden = !(isShared && own);
    if (isShared || !location.hash.startsWith(`#${key}=`)) return;
    // Or a reload would bring the link's points back.
    history.replaceState(null, "", location.pathname + location.search);
  }

  /** Makes the points that are shown the reader's own. */
  function keep() {
    const text = JSON.stringify(shown) === JSON.stringify(opening) ? "" : JSON.stringify(shown);
    if (text !== own) work.save(key, { text: (own = text) });
    if (!isShared) return;
    link = null;
    setShared(false);
  }

  /** Changes to shared points are kept in the address, unless the reader has none to lose. */
  function onDrawn(state) {
    shown = state;
    if (!(isShared && own)) return keep();
    clearTimeout(pending); // browsers limit how often an address may change
    pending = setTimeout(() => history.replaceState(null, "", hashOf(state)), 200);
  }

  async function share() {
    const { href } = new URL(hashOf(shown), location);
    const field = dom.element("input", {
      readOnly: true,
      value: href,
      ariaLabel: "Link to these points",
    });
    status.replaceChildren("Copy this link:", field);
    field.select();
    await navigator.clipboard?.writeText(href).then(
      () => (status.firstChild.data = "This link has been copied:"),
      () => {},
    );
  }

  /** Shows the first state that Python accepts: the link's, the reader's own or the book's. */
  async function open() {
    const turn = turns;
    let state, fault;
    async function accepts(read) {
      try {
        await draw((state = read()));
        return true;
      } catch (error) {
        [state, fault] = [opening, `Those points could not be read (${error.message}).`];
        return false;
      }
    }
    const isLinked = link !== null && (await accepts(() => JSON.parse(decodeURIComponent(link))));
    if (!isLinked) await accepts(() => (own ? JSON.parse(own) : opening));
    if (turn !== turns) return show ? undefined : open(); // another tab or link has moved on
    if (!isLinked) link = null;
    setShared(isLinked);
    shown = state;
    if (show) await show(state);
    else {
      const { play } = await import(dom.url("_static/playground.js"));
      show = await play(figure, { draw, state, onDrawn, buttons: { "Copy link": share } });
      figure.querySelector(".panel").prepend(notice);
      focusPoint();
    }
    const whose = state === opening ? "the book’s" : "your";
    if (fault) status.textContent = `${fault} These are ${whose} own.`;
  }

  const complain = (error) => (status.textContent = error.message);

  async function offer(linked) {
    link = linked;
    turns++;
    const invitation = own ? "Start with your points" : label;
    start.textContent = link === null ? invitation : "Start with the shared points";
    if (show) await open().catch(complain);
  }

  function followLink() {
    if (!location.hash.startsWith(`#${key}=`)) return;
    clearTimeout(pending);
    offer(location.hash.slice(key.length + 2));
    marginBook.typeset.then(() => figure.scrollIntoView({ block: "center", behavior: "instant" }));
  }

  start.addEventListener("click", async () => {
    if (start.ariaDisabled) return;
    start.ariaDisabled = true;
    await draw(opening).then(open).catch(complain);
    start.ariaDisabled = null;
  });
  work.restore(key, (entry) => {
    if ((entry?.text ?? "") === own) return;
    own = entry?.text ?? "";
    if (link === null) offer(null);
    else notice.hidden = !(isShared && own);
  });
  addEventListener("hashchange", followLink);
  followLink();
}
