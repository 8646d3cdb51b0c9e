// The handles and controls of a playground, on the site and in a notebook. Python does the drawing.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const HELP =
  "Drag a point, or click a free place to add one. With the keyboard, the arrows move the chosen " +
  "point (further with Shift), N and P choose the next and the previous, and Delete removes it.";
const FLIP_HELP = " F, or a double click, flips its class.";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = ([label, onclick]) => element("button", { type: "button", onclick }, label);
const rescale = (value, [a, b], [c, d]) => c + ((value - a) / (b - a)) * (d - c);
const isWithin = (value, [a, b]) => (value - a) * (value - b) <= 0;

/** A slider or a menu, and a function that sets it. */
function control({ label, values }, name, onChange) {
  const isMenu = typeof values[0] === "string";
  const input = isMenu
    ? element("select", { name }, ...values.map((text, k) => new Option(text, k)))
    : element("input", { name, type: "range", min: 0, max: values.length - 1 });
  const tick = element("span", { className: "tick", ariaHidden: "true" });
  input.addEventListener("input", () => onChange(values[input.value]));
  const set = (value) => {
    input.value = values.indexOf(value);
    if (!isMenu) input.ariaValueText = tick.textContent = String(value).replace("-", "−");
  };
  return [element("label", {}, element("span", {}, label), tick, input), set];
}

/**
 * Brings the still `figure` to life, and resolves to a function that shows another state.
 * `draw(state)` resolves to Python's picture, and `onDrawn(state)` hears of each that the reader made.
 * `buttons` maps the labels of further buttons to their actions.
 */
export async function play(figure, { draw, state, onDrawn = () => {}, buttons = {} }) {
  const setup = JSON.parse(figure.dataset.setup);
  const { limits, step, labelled, panel, maxPoints } = setup;
  const [board, svg, readout, status] = [".board", "svg", ".readout", "[role=status]"].map((part) =>
    figure.querySelector(part),
  );
  const { width, height } = svg.viewBox.baseVal;
  const handles = [...figure.querySelectorAll("[data-point]")];
  const detail = element("p", { className: "detail" });
  const setters = {};
  state = structuredClone(state ?? setup.state);
  let picture = await draw(state);
  let chosen = 0;
  let givens = 0; // how many states have come from outside
  let grip, isDrawing, isStale, isGiven, beforeReset;

  /** Draws the latest state. Those that come and go while Python is busy are never drawn. */
  async function redraw({ given = false, replaced } = {}) {
    [isStale, isGiven, beforeReset] = [true, given, replaced];
    givens += given;
    showState();
    if (isDrawing) return;
    isDrawing = readout.ariaBusy = true;
    while (isStale) {
      isStale = false;
      const [drawn, wasGiven, turn] = [structuredClone(state), isGiven, givens];
      try {
        picture = await draw(drawn);
        showPicture();
        if (!wasGiven && turn === givens) onDrawn(drawn);
      } catch (error) {
        status.textContent = error.message;
      }
    }
    isDrawing = readout.ariaBusy = false;
  }

  function showState() {
    const hadFocus = handles.includes(document.activeElement);
    while (handles.length > state.points.length) handles.pop().remove();
    while (handles.length < state.points.length) {
      handles.push(
        board.appendChild(element("button", { type: "button", ariaLabel: "New point" })),
      );
    }
    chosen = Math.min(chosen, handles.length - 1);
    handles.forEach((handle, k) => {
      // The points are one Tab stop between them.
      Object.assign(handle, { disabled: false, tabIndex: k === chosen ? 0 : -1 });
      handle.dataset.point = k;
    });
    if (hadFocus) handles[chosen].focus({ preventScroll: true });
    for (const [name, set] of Object.entries(setters)) set(state[name]);
    reset.textContent = beforeReset ? "Undo" : "Reset";
    detail.textContent = picture.names[chosen] ?? "";
  }

  function showPicture() {
    svg.innerHTML = picture.marks;
    picture.places.slice(0, handles.length).forEach(([x, y], k) => {
      handles[k].style.left = `${(100 * x) / width}%`;
      handles[k].style.top = `${(100 * y) / height}%`;
      handles[k].ariaLabel = picture.names[k];
    });
    readout.textContent = picture.readout;
    detail.textContent = picture.names[chosen] ?? "";
    status.textContent = "";
  }

  function choose(k) {
    chosen = (k + state.points.length) % state.points.length;
    showState();
    handles[chosen].focus({ preventScroll: true });
  }

  /** Puts the chosen point at these coordinates, to two decimals and within the limits. */
  function place(coordinates) {
    limits.forEach(([low, high], axis) => {
      const inside = Math.min(Math.max(coordinates[axis], low), high);
      state.points[chosen][axis] = Number(inside.toFixed(2));
    });
    redraw();
  }

  function add(coordinates) {
    if (state.points.length >= maxPoints) {
      status.textContent = `There is room for ${maxPoints} points.`;
      return;
    }
    state.points.push([...state.points[chosen]]); // of the chosen point's class
    choose(-1);
    place(coordinates);
  }

  function remove() {
    if (state.points.length === 1) {
      status.textContent = "The last point has to stay.";
      return;
    }
    state.points.splice(chosen, 1);
    redraw();
  }

  function flip() {
    if (!labelled) return;
    state.points[chosen][limits.length] *= -1;
    redraw();
  }

  function show(other, options) {
    state = structuredClone(other);
    return redraw(options);
  }

  function pixelsAt({ clientX, clientY }) {
    const { left, right, top, bottom } = svg.getBoundingClientRect();
    return [
      rescale(clientX, [left, right], [0, width]),
      rescale(clientY, [top, bottom], [0, height]),
    ];
  }
  const coordinatesAt = ([x, y]) => [
    rescale(x, panel.across, panel.x),
    rescale(y, panel.up, panel.y),
  ];

  board.addEventListener("pointerdown", (event) => {
    if (event.button || !handles.includes(event.target)) return;
    event.preventDefault();
    // Handles overlap where points crowd, so take the nearest point and not the topmost handle.
    const [x, y] = pixelsAt(event);
    const distances = picture.places.map(([a, b]) => Math.hypot(a - x, b - y));
    choose(distances.indexOf(Math.min(...distances)));
    const offset = coordinatesAt([x, y]).map((value, axis) => state.points[chosen][axis] - value);
    grip = { pointer: event.pointerId, offset };
    handles[chosen].setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => {
    if (grip?.pointer !== event.pointerId) return;
    place(coordinatesAt(pixelsAt(event)).map((value, axis) => value + grip.offset[axis]));
  });
  for (const end of ["pointerup", "pointercancel"])
    board.addEventListener(end, () => (grip = null));
  board.addEventListener("dblclick", (event) => handles.includes(event.target) && flip());
  svg.addEventListener("click", (event) => {
    const [x, y] = pixelsAt(event);
    if (isWithin(x, panel.across) && isWithin(y, panel.up)) add(coordinatesAt([x, y]));
  });
  board.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const length = event.shiftKey ? 5 * step : step;
    const nudge = () =>
      place(ARROWS[event.key].map((way, axis) => state.points[chosen][axis] + way * length));
    const letters = {
      n: () => choose(chosen + 1),
      p: () => choose(chosen - 1),
      f: flip,
      delete: remove,
      backspace: remove,
    };
    const action = ARROWS[event.key] ? nudge : letters[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
  board.addEventListener("focusin", (event) => {
    if (event.target !== handles[chosen]) choose(handles.indexOf(event.target));
  });

  const labels = Object.entries(setup.controls).map(([name, setting]) => {
    const [label, set] = control(setting, name, (value) => show({ ...state, [name]: value }));
    setters[name] = set;
    return label;
  });
  const actions = {
    Add: () => add(state.points[chosen].map((value) => value + (value < 0 ? 4 : -4) * step)),
    ...(labelled && { Flip: flip }),
    Remove: remove,
  };
  const reset = button([
    "Reset",
    () => (beforeReset ? show(beforeReset) : show(setup.state, { replaced: state })),
  ]);
  const [edits, extras] = [actions, buttons].map((some) => Object.entries(some).map(button));
  const tools = element("div", { className: "tools" }, ...edits, reset, ...extras);
  figure.querySelector("button.start").replaceWith(tools, ...labels);
  readout.after(detail);
  figure.append(element("p", { className: "help" }, HELP, labelled ? FLIP_HELP : ""));
  figure.classList.add("live");
  figure.dataset.lmSuppressShortcuts = true; // or JupyterLab takes these keys for its own
  showState();
  showPicture();
  return (other) => show(other, { given: true });
}

/** The entry point of anywidget. Each request for a picture goes to the kernel. */
export default {
  render({ model, el }) {
    el.innerHTML = model.get("still");
    const waiting = new Map();
    const receive = ({ id, picture, refusal }) => {
      waiting.get(id)?.(picture ?? Promise.reject(Error(refusal)));
      waiting.delete(id);
    };
    const draw = (state) =>
      new Promise((resolve) => {
        const id = Math.random();
        waiting.set(id, resolve);
        model.send({ id, state });
      });
    model.on("msg:custom", receive);
    const start = () => play(el.querySelector("figure"), { draw });
    el.querySelector("button.start").addEventListener("click", start, { once: true });
    return () => model.off("msg:custom", receive);
  },
};
