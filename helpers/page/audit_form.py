"""Answers the site's audit form."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from helpers.report.auditing import report_html
from helpers.report.scores_file import MISSING, Choices, ScoresFile

MAX_BYTES = 30_000_000
MAX_LINES = 1_000_000
TOO_LARGE = (
    f"This page takes up to {MAX_BYTES // 10**6} MB and {MAX_LINES:,} lines. Keep only the two "
    "columns, take a sample of the rows, or use the notebook."
)

_read = lru_cache(maxsize=1)(ScoresFile.read)  # each choice sends the same text again


def audit_text(text: str, choices: Mapping[str, Any], held_out: bool) -> dict[str, Any]:
    """What the form's menus should hold, with either the `report` in HTML or the `problem`."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise ValueError(TOO_LARGE)
    file = _read(text)
    made = file.complete(Choices(**choices))
    found = [] if made.labels is None else file.classes(made.labels)
    classes = [label for label in found if label not in MISSING][:10]
    if made.positive is not None and made.positive not in classes:  # every row is negative
        classes.append(made.positive)
    menus = {"columns": file.names, "classes": classes, "choices": asdict(made)}
    try:
        report = file.audit(made, held_out=held_out)
    except ValueError as error:
        return {**menus, "problem": str(error)}
    html = report_html(report, "tick “Held out” above")
    return {**menus, "rows": len(file.lines), "report": html}
