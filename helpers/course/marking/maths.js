// Runs in Python's JavaScript engine, after MathJax's own scripts.

const { adaptors, handlers, input, mathjax, output } = MathJax._;
const adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);

const font = new output.svg.fonts.tex_ts.TeXFont();
const OutputJax = new output.svg_ts.SVG({ fontCache: "none", font });
// These make links or controls, hide errors, or need a browser.
const leftOut = ["action", "html", "noerrors", "bussproofs"];
const packages = input.tex.AllPackages.AllPackages.filter((name) => !leftOut.includes(name));

// The commands that change how later formulas are read.
const LASTING = /\\(def|let|new|renew|Declare|label|use|set[A-Z]|mathtoolsset|unicode)/;
const MAX_REMEMBERED_CHARACTERS = 20e6;
const remembered = new Map();
let characters = 0;

/** A new reader, so that one student's macros cannot change another's maths. */
function reader() {
  const formatError = (_, error) => {
    throw error;
  };
  const InputJax = new input.tex_ts.TeX({ packages, formatError });
  const page = mathjax.mathjax.document("", { InputJax, OutputJax });
  return ([tex, display]) => {
    try {
      return adaptor.outerHTML(page.convert(tex, { display }));
    } catch {
      return null;
    }
  };
}

/** A class writes the same formulas many times. */
function byItself(formula) {
  const key = String(formula);
  if (remembered.has(key)) return remembered.get(key);
  const drawing = reader()(formula);
  characters += key.length + (drawing?.length ?? 0);
  remembered.set(key, drawing);
  if (characters > MAX_REMEMBERED_CHARACTERS) {
    remembered.clear();
    characters = 0;
  }
  return drawing;
}

function typeset(formulas) {
  const draw = formulas.some(([tex]) => LASTING.test(tex)) ? reader() : byItself;
  return JSON.stringify(formulas.map(draw));
}
