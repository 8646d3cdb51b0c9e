"""Courses that the first release wrote. Never write them again: add a folder beside them."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from helpers.course.commands.export import export
from helpers.course.commands.grade import grade
from helpers.course.commands.init import init
from helpers.course.commands.release import release
from helpers.course.folder import Course
from helpers.course.results import Result
from tests.course.sample import (
    edit,
    give_mark,
    open_answer,
    read_csv,
    set_points,
    stored_course,
    zipped,
)

HERE = Path(__file__).parent
STORED = read_csv(HERE / "format1-marked/export/hw1/grades.csv")


@pytest.fixture
def course(tmp_path):
    return stored_course("format1-marked", tmp_path)


def exported(course):
    list(export(course, "hw1"))
    return read_csv(course.root / "export/hw1/grades.csv")


def test_it_exports_and_grades_the_same_marks(course):
    assert [row["score"] for row in STORED] == ["100", "72.5", "", "72", "", "", ""]
    assert exported(course) == STORED
    scores = [row["hw1 (555)"] for row in read_csv(course.root / "export/hw1/roster.csv")]
    assert scores == ["50.00", "50", "36.25", "36"]
    assert "Only the cap" in (course.root / "export/hw1/feedback/0042.html").read_text("utf-8")
    assert "Ran 0 notebooks" in " ".join(grade(course, "hw1"))
    assert "Ran 5 notebooks" in " ".join(grade(course, "hw1", again=True))
    assert exported(course) == STORED


def test_it_releases_what_it_released_and_the_other_assignments(course):
    assert "already released" in next(release(course, "hw1"))
    list(release(course, "hw1", update=True))
    # The book's advice on a mistake may be reworded. Nothing that decides a mark may change.
    old, new = ([replace(i, mistakes=[]) for i in key.items] for key in course.editions("hw1"))
    assert new == old
    list(grade(course, "hw1"))
    assert exported(course) == STORED
    for assignment in ("hw2", "hw3", "hw4"):
        assert "earns all 100 marks" in next(release(course, assignment))


def test_it_gains_hw5_and_nothing_else_changes(course):
    def files():
        paths = (path for path in course.root.rglob("*") if path.is_file())
        return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}

    def changed():
        now = files()
        return [name for name in before if now.get(name) != before[name]]

    before = files()
    list(init(course.root, course.root / "roster.csv"))
    assert changed() == []
    assert files().keys() - before.keys() == {"source/hw5/hw5.ipynb", "questions/hw5.py"}
    assert "earns all 100 marks" in next(release(course, "hw5"))
    assert changed() == ["gradebook.db"]  # which now lists hw5
    assert exported(course) == STORED


def test_its_marks_wait_when_the_work_or_the_points_change(course, tmp_path):
    notebook = (course.root / "submitted/0041/hw1/hw1.ipynb").read_bytes()
    rewritten = {"onestudent_11_7101_hw1.ipynb": notebook.replace(b"A variance", b"A square")}
    set_points(course, "two_thresholds", 7)
    list(release(course, "hw1", update=True))
    list(grade(course, "hw1", zipped(tmp_path / "in.zip", rewritten)))
    one, two, *_ = exported(course)
    assert [one["doubling_the_scale"], two["doubling_the_scale"]] == ["", "7.5"]
    assert [one["two_thresholds"], two["two_thresholds"]] == ["", ""]
    assert "A variance" in open_answer(course, "0041", "doubling_the_scale")[2]["earlier"]["html"]


def test_marks_that_it_held_above_the_points_now_wait(course):
    """As after points that were lowered, and extra credit on a function that was mended."""
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute("UPDATE grade SET manual_score = 15 WHERE manual_score = 13")
    path = course.root / "records/hw1/results/0042.json"
    result = json.loads(path.read_text())
    result["marks"]["basic_bound"]["score"], result["changed"] = 12, ["basic_bound"]
    path.write_text(json.dumps(result))
    assert [row["status"] for row in exported(course)[:2]] == ["needs marking"] * 2
    give_mark(course, "0042", None, "basic_bound")
    assert exported(course)[1]["basic_bound"] == "12"


def test_a_later_format_is_refused(course):
    edit(course.root / "records/hw1/results/0041.json", '"format": 1', '"format": 4')
    with pytest.raises(ValueError, match="upgrade margin-book"):
        exported(course)


def test_one_that_has_lost_its_gradebook_grades_alike(tmp_path):
    root = shutil.copytree(HERE / "format1", tmp_path / "course")
    (root / "submitted/c3/hw1/hw1.json").rename(root / "submitted/c3/hw1/hw1.ipynb")
    course = Course.find(root)
    stored = json.loads((root / "records/hw1/results/c3.json").read_text())["marks"]
    assert "Ran 1 notebook" in " ".join(grade(course, "hw1"))
    marks = Result.load(course, course.roster.students[0], "hw1").marks
    assert [mark.score for mark in marks.values()] == [1, 1, 1, 2, 0, None]
    for field in ("mistake", "advice", "statement", "answer"):
        assert [getattr(m, field) for m in marks.values()] == [m[field] for m in stored.values()]
