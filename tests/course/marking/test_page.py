"""The marking page, in a real browser."""

import re
import signal
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.course.sample import add_after, give_mark, open_answer, photo, solved

PROOF = r"<script>window.ran = 1</script> As $a<b$, $\frac{1}{2}$."
expect.set_options(timeout=20_000)


class Server:
    def __init__(self, course):
        self.course, self.port = course, "0"

    def start(self):
        command = [sys.executable, "-m", "helpers.cli", "course", "mark", "hw1", "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", self.port], cwd=self.course.root, stdout=subprocess.PIPE, text=True
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)\S+", self.process.stdout.readline())
        self.address, self.port = found[0], found[1]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=30)
        assert self.process.returncode == 0


@pytest.fixture
def server(course, blank, take):
    """007, ab2 and c3 have a proof to mark."""
    take({f"{s}/a.ipynb": solved(blank, s, proof=f"{PROOF} By {s}.") for s in ("007", "ab2", "c3")})
    server = Server(course)
    server.start()
    yield server
    server.process.kill()
    server.process.wait()
    server.process.stdout.close()


@pytest.fixture
def page(new_page, server):
    page = new_page()
    page.goto(server.address)
    at(page, "007")
    return page


def at(page, student):
    expect(page.locator("#now")).to_contain_text(f"By {student}.")
    expect(page.locator("#full")).to_be_enabled()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def proofs(grades):
    return [row["proof"] for row in grades().values()][:3]


def test_a_class_is_marked_by_keyboard(page, new_page, course, grades):
    expect(page.locator("#left")).to_have_text("3 left in this question, 3 in all")
    assert page.locator("#now mjx-container svg").count() == 2
    assert "SECRET proof" in page.inner_text("#model")
    press(page, "f", "Enter")
    at(page, "ab2")
    press(page, "1", "2", "1", "c")
    page.keyboard.type("Say *why* f = 0.")
    press(page, "Control+Enter")
    at(page, "c3")
    assert page.inner_text("#who") == "<b>Zoë</b> (c3)"
    page.locator("#reuse button").click()
    press(page, "m")
    page.keyboard.type("7,5")
    press(page, "Enter")
    saved(page)
    expect(page.locator("#left")).to_have_text("Everything is marked")
    page.reload()
    at(page, "c3")
    press(page, "ArrowLeft")
    at(page, "ab2")
    assert page.locator("#rubric [aria-pressed=true]").all_inner_texts()[0].startswith("2")
    assert (page.evaluate("window.ran"), page.faults) == (None, [])

    assert proofs(grades) == ["10", "6", "7.5"]
    feedback = new_page()
    feedback.goto((course.root / "export/hw1/feedback/c3.html").as_uri())
    assert "From your marker: Say why f = 0." in feedback.inner_text("main")
    assert "SECRET" not in feedback.content()
    assert (feedback.evaluate("window.ran"), feedback.faults) == (None, [])


def test_a_slip_at_the_mark_box_changes_nothing(page, grades):
    page.fill("#score", "9")
    page.hover("#score")
    page.mouse.wheel(0, 300)
    press(page, "ArrowDown", "Tab")
    saved(page)
    for typed in ("11", "-1", "seven", "7,5,"):
        page.fill("#score", typed)
        press(page, "Enter")
        expect(page.locator("#refusal")).to_contain_text("a mark is a number from 0 to 10")
        page.click("#following")
        at(page, "007")
    page.focus("#score")
    press(page, "Escape")
    expect(page.locator("#score")).to_have_value("9")
    assert proofs(grades) == ["9", "", ""]


def test_an_automatic_mark_is_overruled_and_restored(page, grades):
    page.select_option("#question", label="About share")
    expect(page.locator("#verdict")).to_contain_text("The grader gave 2 out of 2")
    expect(page.locator("#verdict")).to_contain_text("The right answer is 0.3333333333.")
    press(page, "0")
    saved(page)
    assert grades()["007"]["share"] == "0"
    press(page, "x")
    expect(page.locator("#saved")).to_have_text("")
    assert grades()["007"]["share"] == "2"


@pytest.mark.parametrize("closed", [False, True])
def test_a_mark_given_while_the_server_is_down_is_loud_and_not_lost(page, server, grades, closed):
    server.stop()
    press(page, "2", "c", "A")
    expect(page.locator("#alarm")).to_contain_text("1 mark not saved")
    if closed:
        context = page.context
        page.close()
        page = context.new_page()
    server.start()
    if closed:
        page.goto(server.address + "#proof")
        page.select_option("#student", index=0)
    saved(page)
    expect(page.locator("#alarm")).to_be_hidden()
    assert proofs(grades) == ["6", "", ""]


def test_a_changed_answer_stands_beside_the_earlier_one(page, course, blank, take, grades):
    give_mark(course, "007", 4, comment="Half.")
    take({"007/a.ipynb": add_after(solved(blank, "007", proof="New. By 007."), "proof", photo(5))})
    press(page, "f")  # on the answer as it was
    expect(page.locator("#alarm")).to_contain_text("changed while you were marking it")
    expect(page.locator("#earlier")).to_contain_text("Before: marked 4 out of 10")
    assert page.locator("#now img").evaluate("picture => picture.naturalWidth") == 5
    page.get_by_text("Dismiss").click()
    at(page, "007")
    page.focus("#work")
    press(page, "Enter")
    at(page, "ab2")
    assert proofs(grades) == ["", "", ""]
    press(page, "ArrowLeft")
    at(page, "007")
    press(page, "k")
    saved(page)
    assert proofs(grades) == ["4", "", ""]


def test_names_are_hidden_on_request_and_the_class_from_strangers(page, server, take, new_page):
    take({"007/Doe.pdf": b"%PDF-1.7"})
    page.check("#anonymous")
    page.reload()
    expect(page.locator("#who")).to_have_text(re.compile(r"Student \d"))
    expect(page.locator("#now")).to_contain_text("file-1.pdf")
    assert not re.search("Doe|Zoë", page.content() + page.url)

    stranger = new_page()
    stranger.goto(server.address.partition("?")[0])
    expect(stranger.locator("#message")).to_contain_text("the token is wrong")
    file = page.get_attribute("#now a", "href")
    root = server.address.partition("/?")[0]
    assert stranger.request.get(root + file).body() == b"%PDF-1.7"
    assert stranger.request.get(root + file.partition("?")[0]).status == 403


@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 375)])
def test_the_page_is_accessible_and_fits(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    press(page, "1")
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def other(page, server):
    """A second tab of the same browser, at the same answer."""
    other = page.context.new_page()
    other.goto(server.address)
    at(other, "007")
    return other


def stored(course):
    mark = open_answer(course, "007")[2]["mark"]
    return mark["score"], mark["comment"]


@pytest.mark.parametrize(("choice", "score"), [("Keep what is stored", 4), ("Use mine", 10)])
def test_a_stale_mark_is_refused_and_the_marker_chooses(page, other, course, choice, score):
    press(page, "1")
    saved(page)
    press(other, "f")
    expect(other.locator("#alarm")).to_contain_text("Stored now: 4 You had entered: 10")
    other.reload()
    expect(other.locator("#score")).to_have_value("4")
    assert stored(course) == (4, "")
    other.get_by_role("button", name=choice).click()
    at(other, "007")
    saved(other)
    expect(other.locator("#score")).to_have_value(str(score))
    expect(other.locator("#alarm")).to_be_hidden()
    assert stored(course) == (score, "")


def test_a_refusal_that_comes_after_moving_on_disturbs_nothing(page, course):
    give_mark(course, "007", 4)
    with course.lock("hw1"):  # which holds the save back
        press(page, "f", "Enter")
        at(page, "ab2")
        press(page, "c", "A")
    expect(page.locator("#alarm")).to_contain_text("Stored now: 4 You had entered: 10")
    press(page, "f")
    expect(page.locator("#comment")).to_have_value("Af")
    page.get_by_role("button", name="Use mine").click()
    at(page, "ab2")
    saved(page)
    assert (stored(course), open_answer(course, "ab2")[2]["mark"]["comment"]) == ((10, ""), "Af")


def test_the_rest_of_a_stale_comment_gives_no_mark(page, other, course):
    press(page, "c", *"Mine")
    saved(page)
    press(other, "c", "O")
    expect(other.locator("#comment")).to_have_value("Mine")
    press(other, "f")
    expect(other.locator("#alarm")).to_contain_text("Stored now: “Mine” You had entered: “O”")
    assert stored(course) == (None, "Mine")


def test_two_tabs_lose_nothing_while_the_server_is_down(page, other, server, course):
    server.stop()
    press(page, "1")
    press(other, "2")
    server.start()
    for tab in (page, other):
        expect(tab.locator("#alarm")).to_contain_text("Stored now: 4 You had entered: 6")
    assert stored(course) == (4, "")


@pytest.mark.parametrize("keys", [("1", "cA"), ("cA", "1")])
def test_a_second_tab_undoes_nothing_of_the_first(page, other, course, keys):
    for tab, typed in zip((page, other), keys, strict=True):
        press(tab, *typed)
        saved(tab)
    mark = open_answer(course, "007")[2]["mark"]
    assert (mark["score"], len(mark["ticks"]), mark["comment"]) == (4, 1, "A")


def test_the_comment_on_an_earlier_answer_is_offered_again(page, course, blank, take):
    give_mark(course, "007", 4, comment="Half.")
    take({"007/a.ipynb": solved(blank, "007", proof="New. By 007.")})
    page.reload()
    at(page, "007")
    press(page, "2")
    page.locator("#reuse").get_by_text("Half.").click()
    saved(page)
    assert stored(course) == (6, "Half.")


def test_a_comment_does_not_settle_a_mark_that_waits(page, course, blank, take, grades):
    give_mark(course, "007", 1.5, "share")
    take({"007/a.ipynb": solved(blank, "007", share="share = 3")})
    page.reload()
    page.select_option("#question", label="About share (1 left)")
    expect(page.locator("#earlier")).to_contain_text("Before: marked 1.5")
    press(page, "c", "f", "Escape")
    expect(page.locator("#keep")).to_be_visible()
    press(page, "k", "c", "A")
    saved(page)
    assert grades()["007"]["share"] == "1.5"
    assert open_answer(course, "007", "share")[2]["mark"]["comment"] == "A"
