"""A course that 0.2.0 wrote. Never write it again: add a folder beside it."""

import pytest

from helpers.course.commands.grade import grade
from tests.course.sample import open_answer, read_csv, stored_course


@pytest.fixture
def course(tmp_path):
    return stored_course("format2", tmp_path)


def test_it_shows_and_exports_the_same_marks_also_when_graded_again(course, grades):
    stored = read_csv(course.root / "export/hw1/grades.csv")
    assert [row["score"] for row in stored] == ["16.5", "19", "", "16"]
    for again, ran in ((False, 0), (True, 4)):
        assert f"Ran {ran} notebooks" in " ".join(grade(course, "hw1", again=again))
        assert list(grades().values()) == stored
        assert "Say why." in (course.root / "export/hw1/feedback/007.html").read_text("utf-8")
        changed = open_answer(course, "c3")[2]
        assert (changed["earlier"]["typed"], changed["work"]["typed"]) == (
            "First try.",
            "Second try.",
        )
        assert open_answer(course, "ab2")[2]["work"]["files"][0]["kind"] == "pdf"
