"""Brings an assignment's records from format 1 to today's, a student at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from helpers.course import storage
from helpers.course.folder import Course
from helpers.course.judge import Mark
from helpers.course.key import Key, lay_out
from helpers.course.marking.gradebook import UNKNOWN, Gradebook, HandMark, open_gradebook
from helpers.course.marking.work import gather
from helpers.course.notebooks import read_notebook
from helpers.course.platforms.owners import CANVAS
from helpers.course.platforms.roster import Student
from helpers.course.receipts import Receipt, Upload
from helpers.course.results import Result, basis
from helpers.course.status import Status


@contextmanager
def open_records(course: Course, editions: list[Key]) -> Iterator[Gradebook]:
    """Sole use of an assignment's records, in today's format, and its gradebook."""
    assignment = editions[-1].assignment
    with course.lock(assignment), open_gradebook(course, editions[-1]) as gradebook:
        for student in course.roster.students:
            if old := _in_format_1(course, "receipts", student, assignment):
                _receipt(course, student, assignment, old).save(course, student, assignment)
            if old := _in_format_1(course, "results", student, assignment):
                result = _result(course, editions, student, old)
                _hold_doubtful_marks(gradebook, editions[-1], student, result, old["changed"])
                result.save(course, student, assignment)
        yield gradebook


def _in_format_1(course: Course, kind: str, student: Student, assignment: str) -> dict[str, Any]:
    path = course.record(kind, student, assignment)
    data, found = storage.load_with_format(path) if path.exists() else ({}, 0)
    return data if found == 1 else {}


def _status(problem: str) -> tuple[Status, str]:
    status, _, reason = problem.partition(": ")
    return Status(status), reason


def _receipt(course: Course, student: Student, assignment: str, old: dict[str, Any]) -> Receipt:
    canvas = CANVAS.fullmatch(old["file"])
    attachment = int((canvas and canvas["attachment"]) or 0)
    name = (canvas and canvas["file"]) or old["file"]
    upload = Upload(name, "", old["origin"], 0, attachment, old["participant"])
    path = course.notebook(student, assignment)
    if not path.exists():
        problem = _status(old["problem"]) if old["problem"] else ()
        return Receipt(None, [], [upload], old["notes"], *problem)
    upload = replace(upload, digest=storage.digest(path.read_bytes()), time=path.stat().st_mtime)
    return Receipt(upload, [], [upload], old["notes"])


def _result(course: Course, editions: list[Key], student: Student, old: dict[str, Any]) -> Result:
    """Format 1 kept no copy of the work, so it is known only if the notebook is still on file."""
    marks = {
        name: Mark(**{k: v for k, v in mark.items() if k != "work"}, seen=UNKNOWN)
        for name, mark in old["marks"].items()
    }
    result = Result(old["basis"], old["limits"], marks, old["flags"])
    if old["problem"]:
        problem, reason = _status(old["problem"])
        return replace(result, problem=problem, reason=reason)
    for count, key in enumerate(editions, 1):
        if basis(course, key, student, Receipt()) == old["basis"]:
            notebook = read_notebook(course.notebook(student, key.assignment).read_bytes())
            layout = lay_out(notebook, editions[:count])
            for item in key.items:
                mark, work = marks[item.name], gather(item, key, layout)
                marks[item.name] = replace(mark, seen=work.fingerprint(mark.score, mark.answer))
                work.save(course.work(student, key.assignment, item.name, marks[item.name].seen))
    return result


def _hold_doubtful_marks(
    gradebook: Gradebook, key: Key, student: Student, result: Result, changed: list[str]
) -> None:
    """Marks that were waiting still wait. So do those that can only be for other work or points."""
    by_hand = gradebook.hand_marks(student)[student.folder]
    for item in key.items:
        hand, mark = by_hand.get(item.name, HandMark()), result.marks.get(item.name, Mark(None))
        score = mark.score if hand.score is None else hand.score
        was_waiting = hand.score is not None and not hand.confirmed
        too_high = (score or 0) + hand.extra > item.points
        if (hand.score or 0) > item.points or (
            item.name in changed and hand.is_given and (was_waiting or too_high)
        ):
            held = replace(hand, confirmed=False, given_for=UNKNOWN)
            gradebook.give(student, item.name, held, mark.score)
