"""Python in the page. It takes seconds to start, so each test follows a reader for a while."""

import re

from playwright.sync_api import expect

from helpers.questions.function import UNWRITTEN
from tests.book.prose import SOLUTION_CODE
from tests.browser.reading import PHONE, RUN_ALL, run, runnable_cells, violations, write
from tests.catalogue import FUNCTIONS, ROOT, read_cells

CHAPTER = "book/02-tail-bound"


def test_every_cell_with_a_run_button_prints_what_its_notebook_stores(visit, site):
    runs, stored = zip(*runnable_cells(site), strict=True)
    assert len(runs) >= 70
    assert stored.count(UNWRITTEN) == len(FUNCTIONS)
    assert visit(CHAPTER).evaluate(RUN_ALL, runs) == list(stored)


def test_a_reader_edits_slips_loops_stops_and_resets(visit):
    page = visit(CHAPTER)
    first, second = page.locator(".runnable").all()[:2]
    stored = second.locator(".cell_output pre").text_content().strip()
    assert run(second) == stored  # it needs the first cell's margins
    expect(second.locator(".cell_output")).to_be_hidden()

    write(first, "margins = [5, 5]")
    assert run(second, "print('<b>x</b>')\nmargins") == "<b>x</b>\n[5, 5]"
    assert run(second, "x = 1\nmargins[2]") == (
        "Line 2 of this cell: margins[2]\nIndexError: list index out of range"
    )
    assert violations(page) == []
    assert "needs SciPy" in run(second, "helpers.fit_svc([0, 1], [0, 1])")
    assert "EOFError" in run(second, "input()")
    assert "RecursionError" in run(second, "def f():\n    f()\nf()")
    write(first, "margins = 1 / 0")
    assert "Line 1 of an earlier cell" in run(second, "margins")
    expect(second.get_by_role("link")).to_have_attribute("href", f"#{first.get_attribute('id')}")
    first.get_by_role("button", name="Reset").click()

    write(second, "while True:\n    print('again')")
    second.get_by_role("textbox").press("Shift+Enter")
    expect(second.locator("output")).to_contain_text("Only the first 20,000 characters")
    first.locator("button.run").click()
    expect(first.locator("[role=status]")).to_have_text("Waiting for other code…")
    fetched = []
    page.context.on("request", lambda request: fetched.append(request.url))
    second.get_by_role("button", name="Stop").click()
    expect(second.locator("output .error")).to_have_text("Stopped.")
    expect(first.locator("output")).to_contain_text("0.578586")
    assert [url for url in fetched if url.endswith("helpers.zip")]
    assert [url for url in fetched if re.search(r"(wasm|numpy\.zip|stdlib\.zip)$", url)] == []

    second.get_by_role("button", name="Reset").click()
    expect(second.locator(".cell_output")).to_be_visible()
    assert run(second) == stored
    second.get_by_role("textbox").press("Control+z")
    expect(second.get_by_role("textbox")).to_contain_text("while True")
    assert page.faults == []


def test_a_code_exercise_is_checked_and_kept_on_a_phone(visit):
    page = visit(
        "book/01-margins", viewport=PHONE, has_touch=True, is_mobile=True, color_scheme="dark"
    )
    cell = page.locator("#cell-write_exp_loss")
    code = "def exp_loss(margins, scale):\n    return np.{}(np.exp(-scale * margins))\n{}"
    check = "questions.write_exp_loss.check(exp_loss)"
    assert run(cell) == UNWRITTEN
    assert run(cell, code.format("sum", check)).startswith("Not right (")
    expect(page.locator(".solved:visible")).to_have_count(0)
    verdict = run(cell, code.format("mean", ""))  # pasted over the check's line
    assert verdict.startswith("Right")
    other = page.locator(".runnable").first
    for gap, scrolls in (" ", False), ("  ", True):  # a sentence wraps, and a table does not
        run(other, f"print(('word{gap}' * 20 + '\\n') * 2)")
        assert other.locator("output").evaluate("(o) => o.scrollWidth > o.clientWidth") == scrolls
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.reload()
    expect(cell.locator("output")).to_have_text(verdict)
    expect(cell).to_contain_text("np.mean(")
    expect(page.locator(".solved:visible")).to_have_count(1)
    assert page.workers == []


def test_a_function_calls_those_that_the_reader_wrote_before_a_reload(visit):
    page = visit("book/15-lab")
    text = "".join(cell.source for cell in read_cells(ROOT / "book/15-lab.ipynb"))
    for code, _ in SOLUTION_CODE.findall(text):
        if name := re.match(r"def (dual_value|pair_step|pair_gains|duality_gap|smo)\b", code):
            write(page.locator(f"#cell-write_{name[1]}"), code)
    page.reload()
    assert run(page.locator("#cell-write_smo")).startswith("Right")
    page.locator("#cell-write_pair_step").get_by_role("button", name="Reset").click()
    expect(page.locator("#cell-write_pair_step")).to_contain_text("NotImplementedError")
    assert "`pair_step`, which is not written" in run(page.locator("#cell-write_smo"))


def test_tab_passes_through_an_editor_until_the_reader_types(visit):
    page = visit(CHAPTER)
    cell = page.locator(".runnable").nth(1)
    cell.scroll_into_view_if_needed()
    editor, button = cell.get_by_role("textbox"), cell.locator("button.run")
    editor.wait_for()
    for keys in (["Tab"], ["Home", "Tab", "Escape", "Tab"]):
        button.press("Shift+Tab")
        expect(editor).to_be_focused()
        for key in keys:
            page.keyboard.press(key)
        expect(button).to_be_focused()
    assert editor.text_content().startswith("    helpers.")


def test_a_failed_download_is_reported_and_can_be_tried_again(visit):
    page = visit(CHAPTER)
    cell = page.locator(".runnable").first
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=503), times=1)
    assert run(cell) == "Python could not be loaded (pyodide.asm.wasm: error 503). Try again."
    cell.locator("button.run").click()
    expect(cell.get_by_role("progressbar")).to_be_visible()
    expect(cell.locator("output")).to_contain_text("0.578586")


def test_from_disk_each_button_explains_make_serve(visit, site):
    page = visit("book/03-sharper-bound", base=site.as_uri())
    assert "make serve" in run(page.locator(".runnable").first)
    page.locator("button.start").click()
    expect(page.locator("figure.playground [role=status]")).to_contain_text("make serve")
    assert page.faults == []


def test_a_cell_that_cannot_run_here_points_to_the_notebook(visit):
    cell = visit("book/06-soft-margin").locator(".cell", has_text="fit_svc(X, y, budget=2.6)")
    expect(cell.locator("button.run")).to_have_count(0)
    expect(cell.locator(".elsewhere")).to_contain_text("needs SciPy")
    expect(cell.locator("a.notebook")).to_have_attribute("download", "06-soft-margin.ipynb")
