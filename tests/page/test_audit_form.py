import pytest

from helpers.page.audit_form import MAX_LINES, audit_text


def test_the_form_gets_its_menus_with_the_problem_or_the_report():
    text = "Results\n\nlabel,score\nspam,2\nham,1\nham,-3"
    reply = audit_text(text, {}, held_out=False)
    assert (reply["columns"], reply["classes"]) == (["label", "score"], ["spam", "ham"])
    assert "which label" in reply["problem"]
    assert "3 margins: 1 error" in audit_text(text, {"positive": "spam"}, False)["report"]


def test_the_report_names_the_forms_own_checkbox():
    report = audit_text("label,score\n1,2\n0,-1", {}, held_out=False)["report"]
    assert "held out (tick “Held out” above)" in report


def test_the_form_refuses_too_many_lines():
    with pytest.raises(ValueError, match="1,000,000 lines"):
        audit_text("1,1\r" * (MAX_LINES + 1), {}, held_out=False)
