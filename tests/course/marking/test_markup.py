import re

import pytest
from nbformat import v4

from helpers.course.marking.markup import render, render_cells
from helpers.course.notebooks import read_cell
from tests.course.sample import add_after, open_answer, photo, plot, png, solved


def pictures(page):
    return re.findall(r'<img src="data:image/png;base64,([^"]*)"', page)


def drawing(tex):
    return re.sub(r'aria-label="[^"]*"', "", render(f"${tex}$"))


@pytest.mark.parametrize(
    "source",
    [
        "![](<attachment:my proof.png>)",
        "![a](attachment:my%20proof.png 'title')",
        "![](attachment:my proof.png)",
        '<img src="attachment:my proof.png" width="300">',
        "<div align=center>\n<IMG SRC='attachment:my proof.png'/>\n</div>",
        f"![](data:image/png;base64,{png(3)})",
        f'<img src="data:image/png;base64,{png(3)}">',
        f"![][1]\n\n[1]: <data:image/png;base64,{png(3)}>",
    ],
)
def test_a_picture_shows_however_it_is_embedded(source):
    page = render_cells([read_cell(photo(3, source, "my proof.png"))])
    assert (pictures(page), "absent" in page) == ([png(3)], False)


def test_pages_with_one_name_and_plots_all_reach_the_marker_and_the_feedback(
    course, blank, take, grades
):
    unrun = v4.new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 0])")
    take(
        {"c3/a.ipynb": add_after(solved(blank, "c3"), "proof", photo(1), photo(2), plot(3), unrun)}
    )
    *saved, drawn = pictures(open_answer(course, "c3")[2]["work"]["html"])
    assert saved == [png(1), png(2), png(3)]
    grades()
    page = (course.root / "export/hw1/feedback/c3.html").read_text(encoding="utf-8")
    assert pictures(page) == [*saved, drawn]
    assert '<mjx-container role="img" aria-label="a&lt;b"' in page


def test_a_negation_is_drawn():
    assert drawing(r"0.3 \not\ge 0.36") == drawing("0.3 ≱ 0.36") != drawing(r"0.3 \ge 0.36")


def test_a_macro_lasts_through_its_own_document_only():
    before = drawing(r"\ge")
    defined = render(r"$\def\ge{<}$") + render(r"$\newcommand{\half}{\frac12}$ and $\half$")
    assert (drawing(r"\ge"), 'fill="red"' in defined) == (before, False)


@pytest.mark.parametrize(
    "definition",
    [r"\def\op{s}", r"\let\op=s", r"\renewcommand{\op}{s}", r"\DeclareMathOperator{\op}{s}"],
)
def test_a_formula_that_was_set_before_still_obeys_a_macro(definition):
    pages = [render(f"{before} $\\op$") for before in ("", f"${definition}$", "")]
    assert ['fill="red"' in page for page in pages] == [True, False, True]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"$\frac{1}{$", r"\frac{1}{"),
        (r"$\def\a{\a\a}\a$", r"\def\a{\a\a}\a"),
        ("so a <t and s> b", "a &lt;t and s&gt; b"),
        ("so a<b and c>d", "a&lt;b and c&gt;d"),
        ("x<sub>i</sub><br/>y", "x<sub>i</sub><br>y"),
        ("<center>$a<b$</center>", 'aria-label="a&lt;b"'),
        ("![](page.jpg)", "not in the notebook: page.jpg"),
    ],
)
def test_no_text_is_lost(source, shown):
    assert shown in render(source)


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=y>",
        "<script>x</script>",
        '<a href="https://book.example/$x$">y</a>',
        r"$\text{<img src=x>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$\left( <img src=x>$",
        r"$\href{javascript:x}{y}$",
        r'$\mmlToken{mi}[href="javascript:x"]{y}$',
        "[y](javascript:x)",
        "![y](https://book.example/x.png)",
        "![y](https://book.example/x.png 'title')",
    ],
)
def test_markup_in_an_answer_is_not_live(text):
    assert not re.search(r'<img|<script|href="javascript|href="[^"]*<', render(text))
