"""Turns a reader's notebook, written for any Jupyter, into the source of the site's page."""

import json
import re
import textwrap

from helpers.site.numbering import FORMULA, REFERENCE

AUDIT_MARK = "<!-- audit form -->"
_KINDS = {
    "Definition": "definition",
    "Theorem": "theorem",
    "Lemma": "theorem",
    "Proposition": "theorem",
    "Corollary": "theorem",
    "Proof": "proof",
    "Common mistake": "warning",
}
_BOX = re.compile(
    rf"^> \*\*(?P<title>(?P<kind>{'|'.join(_KINDS)}).*)\*\*"
    r'(?: <a id="(?P<name>.*)"></a>)?$(?P<text>(?:\n>.*)*)',
    re.MULTILINE,
)
_FOLD = re.compile(
    r"^<details>\s*<summary>(.*?)</summary>$(.*?)^</details>$", re.MULTILINE | re.DOTALL
)
_EXERCISE_TITLE = re.compile(r"^#+ Exercise (\d+)\.(\d+)", re.MULTILINE)
_EXERCISE_CITED = re.compile(r"(?<!# )(?<!\[)Exercise (\d+)\.(\d+)")
_COLAB = re.compile(r'\Aimport sys\n\nif "google\.colab".*\n(?: .*\n)+\n')


def to_myst(markdown: str) -> str:
    """Quotes with a bold title become boxes, `<details>` dropdowns, and cited exercises links.

    >>> print(to_myst("> **Lemma (signs)**\\n>\\n> A square is never negative."))
    :::{admonition} Lemma (signs)
    :class: theorem
    <BLANKLINE>
    A square is never negative.
    :::
    >>> print(to_myst("### Exercise 2.1: signs\\nUse Exercise 1.6."))
    (exercise-2-1)=
    ### Exercise 2.1: signs
    Use [Exercise 1.6](#exercise-1-6).
    """

    def box(quote: re.Match[str]) -> str:
        text = re.sub(r"\n> ?", "\n", quote["text"])
        name = f"\n:name: {quote['name']}" if quote["name"] else ""
        return (
            f":::{{admonition}} {quote['title']}\n:class: {_KINDS[quote['kind']]}{name}{text}\n:::"
        )

    markdown = _FOLD.sub(r"::::{dropdown} \1\2::::", _BOX.sub(box, markdown))
    markdown = _EXERCISE_TITLE.sub(r"(exercise-\1-\2)=\n\g<0>", markdown)
    markdown = _EXERCISE_CITED.sub(r"[\g<0>](#exercise-\1-\2)", markdown)
    # Sphinx finds a name on any page, and warns of one that is missing.
    markdown = REFERENCE.sub(r"[\g<text>](#\g<name>)", markdown)
    return re.sub(f"(?P<indent> *){FORMULA.pattern}", _numbered_formula, markdown)


def _numbered_formula(found: re.Match[str]) -> str:
    """The number goes beside the formula, which could not wrap on a phone if MathJax set it."""
    block = r"```{div} numbered\n:name: \g<name>\n\n$$\g<tex>\g<end>$$\n\n(\g<number>)\n```"
    return textwrap.indent(found.expand(block), found["indent"])  # it may be in a list


def without_colab(code: str) -> str:
    """A first cell less the lines that install the package on Colab."""
    return _COLAB.sub("", code)


def site_notebook(source: str) -> str:
    """The JSON of a notebook, as the site builds it."""
    notebook = json.loads(source)
    cells = []
    for cell in notebook["cells"]:
        text, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
        if "notebook-only" in tags:
            continue
        cell["source"] = to_myst(text) if cell["cell_type"] == "markdown" else without_colab(text)
        if "imports" in tags:
            tags.append("hide-input")
            cell["metadata"]["mystnb"] = {
                "code_prompt_show": "Show the imports",
                "code_prompt_hide": "Hide the imports",
            }
        if "exercise" in tags:
            tags.append("remove-output")  # it says only that the stub is unfilled
        if "audit-form" in tags:
            cell["source"] += f"\n\n{AUDIT_MARK}"
        cells.append(cell)
    return json.dumps(notebook | {"cells": cells})
