"""What the marking page shows and saves, as plain data."""

import math
import mimetypes
from dataclasses import replace
from typing import Any

from helpers.course import storage
from helpers.course.folder import Course
from helpers.course.key import Item, lay_out
from helpers.course.marking.gradebook import UNKNOWN, HandMark, open_gradebook
from helpers.course.marking.markup import as_typed, render, render_cells
from helpers.course.marking.rubric import split_rubric
from helpers.course.marking.work import Work
from helpers.course.notebooks import Cell, read_notebook
from helpers.course.platforms.imports import figure
from helpers.course.platforms.roster import Student
from helpers.course.results import Line, standing, standings
from helpers.course.status import Status

MAX_COMMENT = 20_000
MAX_SHOWN_BYTES = 200_000
NO_MARK: dict[str, Any] = {"score": None, "comment": ""}
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
PROSE, PLAIN = (".md", ".html", ".htm"), (".txt", ".tex", ".py")


class Refused(ValueError):
    """A request that would fail again if it were repeated."""


class Overtaken(Refused):
    """A save that would replace what its sender has not seen, which is `stored`."""

    def __init__(self, stored: dict[str, Any]) -> None:
        super().__init__("it was marked in another tab meanwhile")
        self.stored = stored


class Desk:
    """One assignment. All is read afresh for each request, as `grade` may run meanwhile."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.editions = course.released(assignment)
        self._learn_aliases()

    def _learn_aliases(self) -> None:
        # The page knows a student by a digest, so that its address gives away no name.
        salt = self.editions[-1].salt
        self.students = {
            storage.digest(f"{salt}:{student.folder}"): student
            for student in self.course.roster.students
        }

    def overview(self) -> dict[str, Any]:
        """The questions, the students who have work to mark, and every mark so far."""
        self.course = Course.find(self.course.root)
        self._refresh_key()
        self._learn_aliases()
        key = self.editions[-1]
        with open_gradebook(self.course, key) as gradebook:
            found = standings(self.course, key, gradebook)
        return {
            "assignment": self.assignment,
            "questions": [_question(item) for item in key.items],
            "students": [
                {
                    "alias": alias,
                    "id": s.student.id,
                    "name": s.student.name,
                    "notes": [*s.flags, *s.receipt.notes],
                    "marks": {line.item.name: _mark(line) for line in s.lines},
                }
                for alias, s in zip(self.students, found, strict=True)
                if s.lines
            ],
            "ungraded": sum(s.problem == Status.NOT_GRADED for s in found),
        }

    def answer(self, alias: str, name: str) -> dict[str, Any]:
        """One student's answer, and what was marked before if that was something else."""
        student, line = self._line(alias, name)
        mark, earlier = line.mark, line.hand.given_for if line.hand.waits else UNKNOWN
        return {
            "mark": _mark(line),
            "statement": render(mark.statement),
            "verdict": {"answer": mark.answer, "mistake": mark.mistake, "advice": mark.advice},
            "cause": mark.cause,
            "right": self._right_answer(line),
            "work": self._work(student, name, mark.seen),
            "earlier": self._work(student, name, earlier) if earlier != UNKNOWN else None,
        }

    def whole_notebook(self, alias: str) -> dict[str, Any]:
        """All that the student wrote, wherever it stands."""
        content = self.course.notebook(self._student(alias), self.assignment).read_bytes()
        return {"html": render_cells(lay_out(read_notebook(content), self.editions).written)}

    def file(self, alias: str, digest: str) -> tuple[bytes, str]:
        """A file that came with a notebook, and a type that is safe to show it as."""
        content = self.course.attached(self._student(alias), self.assignment, digest).read_bytes()
        return content, "application/pdf" if _is_pdf(content) else "application/octet-stream"

    def save(self, alias: str, name: str, sent: dict[str, Any]) -> dict[str, Any]:
        """Store a score with its ticks, a comment, or both, in place of what each `was`."""
        score, comment, ticks = sent.get("score"), sent.get("comment", ""), sent.get("ticks", [])
        texts = [comment, *ticks] if isinstance(ticks, list) else [None]
        if not all(isinstance(text, str) and len(text) <= MAX_COMMENT for text in texts):
            raise Refused(f"a comment must be text of at most {MAX_COMMENT} characters")
        with self.course.lock(self.assignment):
            student, line = self._line(alias, name)
            if sent.get("seen") != line.mark.seen:
                raise Refused("the answer or its points changed while you were marking it")
            if score is not None and not _in_range(score, line):
                raise Refused(f"a mark must be a number from 0 to {figure(line.item.points)}")
            _refuse_if_overtaken(sent, line)
            hand = HandMark(score, line.hand.comment, ticks) if "score" in sent else line.hand
            if "comment" in sent:
                hand = replace(hand, comment=comment.strip())
            with open_gradebook(self.course, self.editions[-1]) as gradebook:
                gradebook.give(student, name, hand, line.mark.score)
        return _mark(replace(line, hand=hand))

    def _refresh_key(self) -> None:
        if self.course.key_file(self.assignment, self.editions[-1].edition + 1).exists():
            self.editions = self.course.released(self.assignment)

    def _student(self, alias: str) -> Student:
        if alias not in self.students:
            raise Refused("that student is no longer on the roster")
        return self.students[alias]

    def _line(self, alias: str, name: str) -> tuple[Student, Line]:
        self._refresh_key()
        student, key = self._student(alias), self.editions[-1]
        with open_gradebook(self.course, key) as gradebook:
            by_hand = gradebook.hand_marks(student)[student.folder]
        found = standing(self.course, key, student, by_hand)
        for line in found.lines:
            if line.item.name == name:
                return student, line
        raise Refused(f"this answer cannot be marked now ({found.summary})")

    def _right_answer(self, line: Line) -> str:
        """For the numbers that this student was set; empty unless the question asks for one."""
        items = (
            i for key in reversed(self.editions) for i in key.items if i.name == line.item.name
        )
        variants = (v for item in items for v in item.variants if v["text"] == line.mark.statement)
        return next((f"{sum(v['outcomes'][0][:2]) / 2:.10g}" for v in variants), "")

    def _work(self, student: Student, name: str, fingerprint: str) -> dict[str, Any]:
        work = Work.load(self.course.work(student, self.assignment, name, fingerprint))
        return {
            "points": work.points,
            "html": render_cells(work.cells),
            "elsewhere": render_cells(work.elsewhere),
            "typed": as_typed([*work.cells, *work.elsewhere]),
            "files": [self._describe(student, *file) for file in work.files.items()],
        }

    def _describe(self, student: Student, name: str, digest: str) -> dict[str, Any]:
        """How the page is to show a file: as a PDF, as a picture, as `html`, or as a link."""
        about = {"name": name, "digest": digest, "kind": "other"}
        if not digest:
            return about
        path = self.course.attached(student, self.assignment, digest)
        with path.open("rb") as file:
            start = file.read(MAX_SHOWN_BYTES)
        if _is_pdf(start):
            return about | {"kind": "pdf"}
        if mimetypes.guess_type(name)[0] in PICTURES:
            return about | {"kind": "picture"}
        if name.lower().endswith(".ipynb"):
            cells = lay_out(read_notebook(path.read_bytes()), self.editions).written
        elif name.lower().endswith(PROSE + PLAIN) and len(start) < MAX_SHOWN_BYTES:
            kind = "markdown" if name.lower().endswith(PROSE) else "raw"
            cells = [Cell(kind, start.decode(errors="replace"))]
        else:
            return about
        return about | {"kind": "text", "html": render_cells(cells)}


def _refuse_if_overtaken(sent: dict[str, Any], line: Line) -> None:
    """A save may arrive twice, so a part that already has the value sent is no conflict."""
    mark = NO_MARK if line.hand.waits else _mark(line)
    was = NO_MARK | sent.get("was", {})
    for part in NO_MARK.keys() & sent.keys():
        stored, *known = (
            v.strip() if isinstance(v := m[part], str) else v for m in (mark, was, sent)
        )
        if stored not in known:
            raise Overtaken({part: mark[part] for part in NO_MARK})


def _is_pdf(content: bytes) -> bool:
    return content.startswith(b"%PDF")


def _in_range(score: Any, line: Line) -> bool:
    """A mark that already stands may be sent again, even if extra credit took it past the top."""
    is_number = isinstance(score, int | float) and not isinstance(score, bool)
    return (
        is_number
        and math.isfinite(score)
        and (0 <= score <= line.item.points or score == line.score)
    )


def _question(item: Item) -> dict[str, Any]:
    model, rubric = split_rubric(item.hidden) if item.kind == "written" else ("", [])
    return {
        "name": item.name,
        "title": item.title,
        "kind": item.kind,
        "points": item.points,
        "prompt": render(item.prompt),
        "model": render(model),
        "rubric": [
            {"id": f"{place}. {line.text}", "points": line.points, "html": render(line.text)}
            for place, line in enumerate(rubric, 1)
        ],
    }


def _mark(line: Line) -> dict[str, Any]:
    hand = line.hand
    # Extra credit shows as part of the mark.
    by_hand = replace(line, hand=replace(hand, confirmed=True)).score
    return {
        "seen": line.mark.seen,
        "automatic": line.mark.score,
        "score": by_hand if hand.score is not None or hand.extra else None,
        "comment": hand.comment,
        "ticks": hand.ticks,
        "waits": hand.waits,
    }
