"""Python in the page

In headless Chromium, with the site served from loopback. Each time runs from the reader's action
until the result has been painted.

**Runs** are of chapter 2's second cell, which needs the first. "First" has an empty cache, and
"cached" is after a reload. "Later" is the median and the worst over every cell of a chapter.

**Dragging** counts the new fits that are shown in a second while a point moves at every animation
frame, of which there are 60. The points are 40 of two overlapping clouds.

**Audits** drop a CSV of labels and scores on the form, with Python already started. "Native" is
the same request in this machine's Python. The largest files are just within both of the form's
limits, 30 MB and 1,000,000 lines.
"""

import functools
import gzip
import json
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import numpy as np
from playwright.sync_api import Browser, Locator, Page

from benchmarks.timing import best_time, duration, table
from helpers.datasets import overlapping_clouds
from helpers.page.audit_form import audit_text
from helpers.playgrounds import PlanePlayground
from helpers.site.browser import chromium, is_outside

SITE = Path(__file__).parents[1] / "_build/html"
_TIME = """async (root, text) => {
  const start = performance.now();
  if (text) {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "scores.csv"));
    root.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  } else root.querySelector("button.run").click();
  const isDone = () => (text ? root.querySelector("table") : root.dataset.state !== "running");
  do await new Promise(requestAnimationFrame);
  while (!isDone());
  await new Promise((painted) => setTimeout(painted));
  return (performance.now() - start) / 1000;
}"""
_DRAG = """async (board) => {
  const { x, y, width } = board.getBoundingClientRect(), start = performance.now();
  let fits = 0;
  new MutationObserver(() => fits++).observe(board.firstChild, { childList: true });
  for (let turn = 0; performance.now() - start < 3000; turn += 0.05) {
    const clientX = x + width * (0.55 + Math.cos(turn) / 5);
    const clientY = y + width * (0.5 + Math.sin(turn) / 5);
    board.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, pointerId: 1 }));
    await new Promise(requestAnimationFrame);
  }
  return fits / 3;
}"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    """The address of `site` on loopback, under a sub-path."""
    handler = functools.partial(_QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_page() as page:
        page.route(is_outside, lambda route: route.abort())
        page.goto(url)
        page.evaluate("marginBook.typeset")
        yield page


def run_time(cell: Locator) -> float:
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-editor").wait_for()
    return float(cell.evaluate(_TIME, timeout=0))


def start_row(browser: Browser, book: str) -> list[str]:
    with opened(browser, f"{book}/02-tail-bound.html") as page:
        first = run_time(page.locator(".runnable").nth(1))
        page.reload()
        page.evaluate("marginBook.typeset")
        cached = run_time(page.locator(".runnable").nth(1))
    files = [path for path in SITE.glob("_python/**/*.*") if path.suffix != ".txt"]
    sizes = {path.name: len(gzip.compress(path.read_bytes(), 6)) for path in files}
    editor = sizes.pop("editor.js")
    return [
        duration(first),
        duration(cached),
        f"{sum(sizes.values()) / 1e6:.1f}",
        f"{editor / 1e3:.0f}",
    ]


def later_rows(browser: Browser, book: str) -> Iterator[list[object]]:
    for path in sorted(SITE.glob("book/[0-9]*.html")):
        with opened(browser, f"{book}/{path.name}") as page:
            cells = page.locator(".runnable").all()
            run_time(cells[0])
            times = [run_time(cell) for cell in cells]
        yield [path.stem, len(times), duration(statistics.median(times)), duration(max(times))]


def drag_rows(browser: Browser, book: str) -> Iterator[list[object]]:
    for kernel, cost in (
        ("linear", 1),
        ("degree 3", 100),
        ("radial, γ = 1", 1),
        ("radial, γ = 3", 100),
    ):
        state = PlanePlayground(*overlapping_clouds(40), cost=cost, kernel=kernel).state
        url = f"{book}/08-support-vectors.html#plane-playground={quote(json.dumps(state))}"
        with opened(browser, url) as page:
            page.click("button.start")
            page.locator(".live [data-point]").last.hover()
            page.mouse.down()
            yield [kernel, cost, round(page.locator(".board").evaluate(_DRAG))]


def audit_rows(browser: Browser, book: str) -> Iterator[list[object]]:
    rng = np.random.default_rng(0)
    with opened(browser, f"{book}/12-your-own-model.html") as page:
        form = page.locator("form.audit")
        form.evaluate(_TIME, "label,score\n1,1\n0,-1")
        for size, decimals in (1000, 8), (100_000, 8), (999_000, 23):
            labels = rng.integers(2, size=size)
            pairs = zip(labels, rng.normal(2 * labels - 1), strict=True)
            lines = (f"{label},{score:.{decimals}f}\n" for label, score in pairs)
            plain = "label,score\n" + "".join(lines)
            saved = {
                "plain": plain,
                "decimal commas": plain.replace(",", ";").replace(".", ","),
                "percent signs": plain.replace("\n", "%\n"),
            }
            for name, text in saved.items():
                # A new last line each time, or the table that was read before would be used.
                texts = (text + "\n" * k for k in range(1, 201))
                native = best_time(lambda: audit_text(next(texts), {}, False))  # noqa: B023
                in_page = form.evaluate(_TIME, text)
                yield [f"{size:,}", name, duration(in_page), duration(native)]


def run() -> Iterator[str]:
    with served(SITE) as address, chromium() as browser:
        book = f"{address}/book"
        header = ["first", "cached", "Python, MB gzipped", "editor, KB gzipped"]
        yield table("The first Run", header, [start_row(browser, book)])
        yield table(
            "Later Runs", ["chapter", "cells", "median", "worst"], later_rows(browser, book)
        )
        yield table("Dragging", ["kernel", "cost", "fits a second"], drag_rows(browser, book))
        yield table("Audits", ["rows", "file", "in the page", "native"], audit_rows(browser, book))
