import numpy as np
from playwright.sync_api import expect

from helpers import audit
from helpers.page.audit_form import MAX_BYTES
from helpers.report._named_margins import Origin, with_origin
from helpers.report.auditing import report_html
from tests.browser.reading import PHONE, violations

DROP = """(form, [text, repeats]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text.repeat(repeats)], "scores.csv"));
  form.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
TEXT_OF = "(html) => Object.assign(document.createElement('div'), { innerHTML: html }).textContent"


def test_a_reader_pastes_chooses_and_drops_and_nothing_leaves_the_browser(visit):
    page = visit("book/12-your-own-model", viewport=PHONE)
    form, sent = page.locator("form.audit"), []
    status, report = form.locator("[role=status]"), form.locator("output")
    page.context.on("request", lambda r: sent.append(r.post_data or r.url.partition("?")[2]))

    def assert_reports(margins, labels, **options):
        lines = Origin(index=np.arange(len(labels)) + 2, index_name="line")
        found = audit(with_origin(np.array(margins), lines), labels=labels, **options)
        expected = page.evaluate(TEXT_OF, report_html(found, "tick “Held out” above"))
        expect(report).to_contain_text(expected)

    form.evaluate(DROP, ["1,1\n", MAX_BYTES // 4 + 1])
    expect(status).to_contain_text("up to 30 MB")
    assert page.workers == []

    form.get_by_label("paste").fill("kind\t<i>p</i>\nspam\t0,75\nham\t0,25\nHam\t1")
    form.get_by_role("button", name="Audit").click()
    expect(status).to_contain_text("“spam” or “ham”")
    expect(form.locator("[name=scores] :checked")).to_have_text("<i>p</i>")
    form.get_by_label("A high score").select_option("spam")
    expect(status).to_contain_text("whether they are probabilities")
    form.get_by_label("The scores are").select_option("probabilities")
    assert_reports([0.5, 0.5, -1], ["spam", "ham", "ham"])
    form.get_by_label("independent draws").check()
    assert_reports([0.5, 0.5, -1], ["spam", "ham", "ham"], held_out=True)
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    form.get_by_label("paste").press("Control+End")
    page.keyboard.press("Backspace")
    page.keyboard.type("0")
    form.get_by_role("button", name="Audit").click()  # a correction keeps the choices
    assert_reports([0.5, 0.5, 1], ["spam", "ham", "ham"], held_out=True)

    rng = np.random.default_rng(0)
    y, scores = rng.choice([-1, 1], 5000), rng.normal(size=5000).round(4)
    text = "label,score\n" + "".join(f"{a},{b}\n" for a, b in zip(y, scores, strict=True))
    unicode_text = text.replace(",", "\t").replace(".", ",").replace("\n", "\r\n").encode("utf-16")
    file = {"name": "scores.txt", "mimeType": "text/plain", "buffer": unicode_text}
    form.get_by_label("Choose a file").set_input_files(file)
    assert_reports(y * scores, y)  # other rows are not taken to be held out
    form.evaluate(DROP, [text + "1,oops\n", 1])
    expect(status).to_contain_text("Line 5002")
    expect(report).to_be_empty()

    assert not any(sent)
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes('margin'))") == []
    assert page.faults == []
