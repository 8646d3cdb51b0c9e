"""The reader's stored work."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.reading import PHONE, violations, write

# As version 1 exports it. Every later release must import this file whole.
VERSION_1 = {
    "format": "margin-book-work",
    "version": 1,
    "entries": {
        "book/12-your-own-model#cell-rows_needed": {
            "text": "3,745", "checked": True, "solved": True, "saved": 1_700_000_000_000,
        },
        "book/01-margins#cell-write_exp_loss": {
            "text": "# mine", "verdict": "Not right.", "right": False, "solved": False,
            "saved": 1_700_000_000_000,
        },
    },
}  # fmt: skip


def answer(form, typed):
    form.get_by_role("textbox").fill(typed)
    form.get_by_role("textbox").press("Enter")


def open_work(page):
    page.get_by_role("button", name="Your work").click()
    return page.locator("dialog.your-work")


def import_file(dialog, text):
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    with dialog.page.expect_file_chooser() as chooser:
        dialog.get_by_role("button", name="Import").click()
    chooser.value.set_files(file)
    return dialog.get_by_role("status")


@pytest.mark.parametrize("served", [True, False], ids=["served", "from disk"])
def test_answers_and_verdicts_outlast_a_reload_and_back(visit, site, address, served):
    page = visit("book/review", base=address if served else site.as_uri())
    right, wrong, unchecked = page.locator("form.question").all()
    answer(right, "1/3")
    answer(wrong, "77")
    unchecked.get_by_role("textbox").fill("0.1")
    page.reload()
    page.get_by_role("link", name="1. Margins").first.click()
    expect(page.locator(".bd-docs-nav a", has_text="Review")).to_contain_text("1/3 solved")
    page.go_back()
    expect(right.get_by_role("status")).to_have_text("Right.")
    expect(wrong.get_by_role("status")).to_contain_text("Not right")
    expect(unchecked.get_by_role("textbox")).to_have_value("0.1")
    expect(unchecked.locator("[role=status]")).to_be_empty()
    expect(page.locator(".solved:visible")).to_have_count(1)


def test_two_tabs_keep_each_others_work(visit):
    page = visit("book/review")
    other = page.context.new_page()
    other.goto(page.url)
    answer(page.locator("form.question").first, "1/3")
    answer(other.locator("form.question").last, "5")
    for tab in page, other:
        expect(tab.locator("form.question input").first).to_have_value("1/3")
        expect(tab.locator("form.question input").last).to_have_value("5")


def test_work_is_exported_cleared_and_imported(visit):
    page = visit("book/02-tail-bound")
    cell, form = page.locator(".runnable").first, page.locator("form.question").first
    write(cell, "print('mine')")
    answer(form, "0.5")
    dialog = open_work(page)
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Export").click()
    for reply, text in ("dismiss", "0.5"), ("accept", ""):
        page.once("dialog", lambda question, reply=reply: getattr(question, reply)())
        dialog.get_by_role("button", name="Clear").click()
        expect(form.locator("input")).to_have_value(text)
    expect(cell).not_to_contain_text("mine")
    expect(import_file(dialog, download.value.path().read_text())).to_have_text(
        "Imported 2 entries."
    )
    expect(form.locator("input")).to_have_value("0.5")
    expect(cell).to_contain_text("mine")
    assert page.faults == []


def test_version_1_imports_and_later_work_stands(visit):
    page = visit("book/01-margins", viewport=PHONE, color_scheme="dark")
    page.locator(".primary-toggle").click()
    dialog, cell = open_work(page), page.locator("#cell-write_exp_loss")
    expect(import_file(dialog, json.dumps(VERSION_1))).to_have_text("Imported 2 entries.")
    expect(dialog.get_by_role("row", name="12. Your own model")).to_contain_text("1 of")
    expect(cell.locator("output")).to_have_text("Not right.")
    assert violations(page) == []
    page.evaluate("marginBook.work.save('cell-write_exp_loss', { text: '# later' })")
    for text, words in [
        ("not JSON", "not a file that Export wrote"),
        (json.dumps(VERSION_1 | {"entries": {"a": {"text": 1}}}), "“a” lacks its text"),
        (json.dumps(VERSION_1)[:-20], "edited or cut short"),
        (json.dumps(VERSION_1 | {"version": 2}), "later edition"),
        (json.dumps(VERSION_1), "your work here was kept"),
    ]:
        expect(import_file(dialog, text)).to_contain_text(words)
    expect(cell).to_contain_text("# later")


def test_an_import_never_prefers_an_empty_entry_to_work(visit):
    page = visit("book/01-margins")
    dialog, cell = page.locator("dialog.your-work"), page.locator("#cell-write_exp_loss")
    cell.get_by_role("button", name="Reset").click()
    page.wait_for_function("marginBook.work.export().includes('write_exp_loss')")
    expect(import_file(open_work(page), json.dumps(VERSION_1))).to_have_text("Imported 2 entries.")
    empty = {"book/01-margins#cell-write_exp_loss": {"text": "", "saved": 1_800_000_000_000}}
    expect(import_file(dialog, json.dumps(VERSION_1 | {"entries": empty}))).to_contain_text("kept")
    expect(cell).to_contain_text("# mine")


def test_a_full_store_is_reported_and_answers_are_still_checked(visit):
    page = visit("book/review")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
    answer(page.locator("form.question").first, "1/3")
    expect(page.locator("form.question [role=status]").first).to_have_text("Right.")
    expect(page.get_by_role("alert")).to_contain_text("a reload will lose it")
