import json
import re
from urllib.parse import quote, unquote

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.lab import run_in_lab
from helpers import datasets, fit_svc, rbf_kernel
from helpers.playgrounds import LinePlayground, PlanePlayground
from tests.browser.reading import PHONE, violations


def start(figure):
    figure.locator("button.start").click()
    figure.get_by_role("button", name="Remove").wait_for()
    return figure


def shared_link(figure):
    expect(figure.locator("output")).not_to_have_attribute("aria-busy", "true")
    figure.get_by_role("button", name="Copy link").click()
    return figure.get_by_label("Link to these points").input_value()


def state(figure):
    return json.loads(unquote(shared_link(figure).partition("=")[2]))


def centre(point):
    point.evaluate("(point) => point.scrollIntoView({ block: 'center', behavior: 'instant' })")
    box = point.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(point, across, down):
    (x, y), mouse = centre(point), point.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + across, y + down, steps=8)
    mouse.up()


def assert_shows_fit_svc(figure, kernel=None):
    shown = state(figure)
    points = np.array(shown["points"])
    fit = fit_svc(points[:, :2], points[:, 2], cost=shown["cost"], kernel=kernel)
    readout = dict(
        line.split(": ") for line in figure.locator("output").text_content().splitlines()
    )
    assert readout["Support vectors"] == f"{len(fit.support)} of {len(points)}"
    assert float(readout["Half-width"]) == pytest.approx(fit.half_width, abs=6e-4)
    for name in ("Primal objective", "Dual objective"):
        assert float(readout[name]) == pytest.approx(fit.objective, abs=6e-5)
    names = figure.locator("[data-point]").evaluate_all("(all) => all.map((p) => p.ariaLabel)")
    found = [re.findall(r"(?:margin|slack|multiplier) ([^,]+)", name) for name in names]
    expected = np.column_stack([fit.margins, fit.slack, fit.alpha])
    assert np.array(found, dtype=float) == pytest.approx(expected, abs=6e-4, rel=6e-4)
    return points


def test_the_plane_follows_mouse_and_keyboard_and_agrees_with_fit_svc(visit):
    page = visit("book/08-support-vectors")
    figure, opening = page.locator("figure.playground"), PlanePlayground().points
    point = figure.locator("[data-point]")
    expect(point).to_have_count(20)
    expect(figure.locator("output.readout")).to_contain_text("Support vectors")
    assert page.workers == []
    start(figure)

    drag(point.nth(3), -90, 45)
    moved = assert_shows_fit_svc(figure) - opening
    unit = figure.locator("svg").bounding_box()["width"] * 330 / 400 / 7.4
    assert moved[3] == pytest.approx([-90 / unit, -45 / unit, 0], abs=0.03)
    assert not np.delete(moved, 3, axis=0).any()

    point.nth(3).focus()
    for key in ("n", "f", "Shift+ArrowUp", "ArrowLeft", "n", "Delete"):
        page.keyboard.press(key)
    points = assert_shows_fit_svc(figure)
    assert points[4] == pytest.approx(opening[4] * [1, 1, -1] + [-0.1, 0.5, 0], abs=0.006)
    assert points[5].tolist() == opening[6].tolist()

    figure.locator("svg").click(position={"x": 80, "y": 70})
    point.last.dblclick()
    figure.get_by_label("cost C").press("End")
    figure.get_by_label("kernel").select_option("radial, γ = 1")
    points = assert_shows_fit_svc(figure, rbf_kernel(1))
    assert (len(points), points[-1, 2]) == (20, -opening[6, 2])
    assert violations(page) == []

    link, readout = shared_link(figure), figure.locator("output").text_content()
    figure.get_by_role("button", name="Reset").click()
    assert state(figure) == PlanePlayground().state
    page.goto(link.replace("radial", "other"))
    expect(figure.locator("[role=status]")).to_contain_text("could not be read")
    assert page.faults == []

    friend = visit("book/index")
    friend.goto(link)
    expect(friend.locator("button.start")).to_be_in_viewport()
    expect(start(friend.locator("figure.playground")).locator("output")).to_have_text(readout)


def test_the_line_follows_a_finger_and_keeps_its_points(visit):
    page = visit(
        "book/03-sharper-bound", viewport=PHONE, has_touch=True, is_mobile=True, color_scheme="dark"
    )
    figure = start(page.locator("figure.playground"))
    (x, y), touch = centre(figure.locator("[data-point]").first), page.context.new_cdp_session(page)
    for kind, places in ("Start", [x]), ("Move", [x - 20]), ("Move", [x - 300]), ("End", []):
        fingers = [{"x": max(place, 0), "y": y} for place in places]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        page.wait_for_timeout(300)  # a flick would end in a fling, which swallows the next tap
    expect(figure.locator("[data-point]").first).to_have_attribute("aria-label", "Margin at -1")
    page.touchscreen.tap(x - 30, y)
    expect(figure.locator("[data-point]")).to_have_count(11)
    readout = LinePlayground.from_state(state(figure)).draw()["readout"]
    assert figure.locator("output").text_content() == readout
    assert violations(page) == []

    page.reload()
    expect(figure.locator("button.start")).to_have_text("Start with your points")
    expect(start(figure).locator("output")).to_have_text(readout)
    for _ in range(11):
        figure.get_by_role("button", name="Remove").tap()
    expect(figure.locator("[data-point]")).to_have_count(1)


def test_the_readers_points_outlast_a_shared_link_a_broken_one_and_a_reset(visit):
    page = visit("book/03-sharper-bound")
    figure, point = page.locator("figure.playground"), page.locator("[data-point]")
    link = f"{page.url}#line-playground={quote(json.dumps(LinePlayground([0.1, 0.2]).state))}"

    def press(name):
        figure.get_by_role("button", name=name, exact=True).click()

    def stored():
        expect(figure.locator("output")).not_to_have_attribute("aria-busy", "true")
        (entry,) = json.loads(page.evaluate("marginBook.work.export()"))["entries"].values()
        return json.loads(entry["text"])

    start(figure)
    press("Remove")
    mine = stored()
    page.goto(link)
    expect(point).to_have_count(2)
    point.first.press("ArrowRight")
    assert stored() == mine
    page.wait_for_url(re.compile(r"0\.12"))
    page.reload()
    assert state(start(figure))["points"] == [[0.12], [0.2]]
    assert violations(page) == []
    press("Reset")
    press("Back to mine")
    expect(point).to_have_count(9)
    assert (stored(), "#" in page.url) == (mine, False)

    page.goto(link[:-9])
    expect(figure.locator("[role=status]")).to_contain_text("These are your own")
    press("Reset")
    expect(point).to_have_count(10)
    press("Undo")
    assert stored() == mine

    page.goto(link)
    press("Replace mine with these")
    assert (stored()["points"], "#" in page.url) == ([[0.1], [0.2]], False)
    assert page.faults == []


def test_a_second_tab_follows_a_drag_and_writes_nothing_back(visit):
    page = visit("book/03-sharper-bound")
    figure = start(page.locator("figure.playground"))
    page.evaluate("() => { window.saves = 0; marginBook.work.save = () => saves++ }")
    other = page.context.new_page()
    other.goto(page.url)
    states = [json.dumps(LinePlayground([k / 100, 0.9]).state) for k in range(1, 41)]
    save = "(texts) => texts.forEach((text) => marginBook.work.save('line-playground', { text }))"
    other.evaluate(save, states)
    expect(figure.locator("[data-point]").first).to_have_attribute("aria-label", "Margin at 0.4")
    assert page.evaluate("saves") == 0


def test_a_playground_works_in_jupyterlab(page):
    source = "from helpers import datasets, playgrounds\nX, y = datasets.SIX\n"
    with run_in_lab(page, source + "playgrounds.PlanePlayground(X - 2, y, cost=2)"):
        figure = start(page.locator("figure.playground"))
        figure.locator("[data-point]").first.press("f")
        X, y = datasets.SIX
        objective = fit_svc(X, y * [-1, 1, 1, 1, 1, 1], cost=2).objective
        expect(figure.locator("output")).to_contain_text(f"Dual objective: {objective:.4f}")
        drag(figure.locator("[data-point]").nth(1), 400, 0)
        expect(figure.locator(".detail")).to_contain_text("(3.50, 0.00)")
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)
