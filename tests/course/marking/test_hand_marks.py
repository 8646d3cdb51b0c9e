"""A hand mark belongs to exactly what the marker saw."""

import re

import pytest
from nbformat import v4
from nbgrader.api import Gradebook

from helpers.course.commands.grade import grade
from helpers.course.commands.release import release
from helpers.course.marking.desk import Refused
from tests.course.sample import (
    add_after,
    cell,
    edit,
    edit_source,
    find,
    give_mark,
    handout,
    open_answer,
    photo,
    plot,
    set_points,
    solved,
)

WRONG = "def mean_loss(margins):\n    return term(margins).mean()"


def at_the_top(notebook, cell):
    notebook["cells"].insert(2, cell)
    return notebook


def ending_in(notebook, cell):
    notebook["cells"].append(cell)
    return notebook


CHANGES = {
    "text": lambda blank, n: solved(blank, "c3", proof=f"Proof {n}"),
    "own cell": lambda blank, n: add_after(
        solved(blank, "c3", proof=None), "proof", v4.new_markdown_cell(f"Proof {n}")
    ),
    "far away": lambda blank, n: at_the_top(
        solved(blank, "c3", proof="See the top."), v4.new_markdown_cell(f"Proof {n}")
    ),
    "at another question": lambda blank, n: add_after(
        solved(blank, "c3", proof=None), "share", v4.new_markdown_cell(f"Proof {n}")
    ),
    "in comments": lambda blank, n: at_the_top(
        solved(blank, "c3", proof=None), v4.new_code_cell(f"# Proof {n}\n\n  # Done.")
    ),
    "photo": lambda blank, n: add_after(solved(blank, "c3"), "proof", photo(n), photo(9)),
    "plot": lambda blank, n: add_after(solved(blank, "c3"), "proof", plot(n)),
}


@pytest.mark.parametrize("version", CHANGES.values(), ids=CHANGES)
def test_a_mark_waits_while_the_work_is_not_what_was_marked(course, blank, grades, take, version):
    take({"c3/hw1.ipynb": version(blank, 1)})
    marked = open_answer(course, "c3")[2]["work"]
    give_mark(course, "c3", 6, comment="On the first.")
    for number in (2, 3):
        take({"c3/hw1.ipynb": version(blank, number)})
    assert (grades()["c3"]["status"], grades()["c3"]["score"]) == ("needs marking", "")
    assert "On the first" not in (course.root / "export/hw1/feedback/c3.html").read_text("utf-8")
    answer = open_answer(course, "c3")[2]
    assert (answer["mark"]["score"], answer["earlier"]) == (6, marked)
    assert answer["work"] != marked
    take({"c3/hw1.ipynb": version(blank, 1)})
    assert grades()["c3"]["score"] == "16"


@pytest.fixture
def two_proofs(course):
    """A handout that ends in a second proof, as the shipped ones do."""
    second = cell("markdown", "SECRET", "second_proof", grade=True, solution=True, points=10)
    edit_source(course, lambda notebook: ending_in(notebook, second))
    list(release(course, "hw1"))
    return handout(course)


def test_work_at_the_end_or_in_a_photo_may_answer_any_question(course, two_proofs, grades, take):
    def version(student, proof=None):
        return solved(two_proofs, student, proof=proof, share=None, second_proof=proof)

    def with_ending(number):
        ending = v4.new_markdown_cell(f"First proof {number}")
        return {"c3/a.ipynb": ending_in(version("c3", "See the end."), ending)}

    pasted = version("ab2")
    find(pasted, "second_proof").update(photo(3), metadata=find(pasted, "second_proof")["metadata"])
    at_the_end = ending_in(version("007"), v4.new_markdown_cell("A third. Both proofs:"))
    take({"007/a.ipynb": at_the_end, "ab2/a.ipynb": pasted, "d4/a.ipynb": version("d4")})
    take(with_ending(1))
    give_mark(course, "c3", 6)
    take(with_ending(2))
    found = [(row["share"], row["proof"]) for row in grades().values()]
    assert found == [("", ""), ("", ""), ("", ""), ("0", "0")]
    assert "Both proofs" in open_answer(course, "007", "share")[2]["work"]["elsewhere"]


def test_a_blank_proof_waits_if_its_text_may_be_anywhere_else(course, two_proofs, grades, take):
    text = "The mean of the squares is at least the square of the mean."
    in_code = solved(two_proofs, "ab2", proof=None)
    notebooks = {
        "007": solved(two_proofs, "007", proof=None, second_proof=f"Both proofs. {text}"),
        "ab2": add_after(in_code, "first", v4.new_code_cell(text)),
        "c3": solved(two_proofs, "c3", proof=None, share=f"share = 1 / 3\n# {text}"),
        "d4": solved(
            two_proofs, "d4", proof=None, share="share = 1  # put your answer in place of"
        ),
    }
    take({f"{student}/a.ipynb": notebook for student, notebook in notebooks.items()})
    assert [row["proof"] for row in grades().values()] == ["", "", "", "0"]
    for student in ("007", "ab2", "c3"):
        assert text in open_answer(course, student)[2]["work"]["elsewhere"]
    assert text in open_answer(course, "007", "second_proof")[2]["work"]["html"]


def test_the_marker_sees_the_right_answer_for_the_students_own_numbers(course, blank, take):
    take({"c3/a.ipynb": solved(blank, "c3", first="first = 'a lot'")})
    answer = open_answer(course, "c3", "first")[2]
    a, b = map(int, re.search(r"(\d+) by (\d+)", answer["statement"]).groups())
    assert answer["right"] == str(a * b)


def test_a_blank_number_waits_if_there_is_text_at_no_question(course, blank, grades, take):
    answers = v4.new_markdown_cell("The share is 0.333.")
    take({"c3/a.ipynb": at_the_top(solved(blank, "c3", share=None), answers)})
    assert grades()["c3"]["share"] == ""


def test_a_mark_stands_when_only_other_things_change(course, blank, grades, take):
    def version(share, address):
        line = plot(1)
        line.outputs.append(v4.new_output("stream", text=f"<Line2D at {address}>"))
        notebook = add_after(solved(blank, "c3", share=share), "proof", line)
        return add_after(notebook, "share", v4.new_markdown_cell(f"I think {share}"))

    take({"c3/hw1.ipynb": version("share = 5", "0x7f01")})
    give_mark(course, "c3", 6)
    take({"c3/hw1.ipynb": version("share = 1 / 3", "0x7fe2")})
    edit(course.source("hw1"), "Do it.", "Please do it.")
    list(release(course, "hw1", update=True))
    list(grade(course, "hw1"))
    assert grades()["c3"]["score"] == "16"


def test_a_mark_waits_when_the_points_change(course, blank, grades, take):
    take({"c3/hw1.ipynb": solved(blank, "c3")})
    give_mark(course, "c3", 5)
    set_points(course, "proof", 7)
    list(release(course, "hw1", update=True))
    assert grades()["c3"]["score"] == ""
    assert "1 to grade again, and without a score: margin-book course grade hw1" in grades.said
    list(grade(course, "hw1"))
    assert grades()["c3"]["status"] == "needs marking"
    assert open_answer(course, "c3")[2]["earlier"]["points"] == 10
    with pytest.raises(Refused, match="from 0 to 7"):
        give_mark(course, "c3", 7.5)
    give_mark(course, "c3", 3.5)
    assert (grades()["c3"]["score"], grades()["c3"]["out_of"]) == ("13.5", "17")


@pytest.mark.parametrize("by", ["page", "extra credit"])
def test_part_marks_wait_when_a_function_is_mended_from_afar(course, blank, grades, take, by):
    def version(term):
        notebook = solved(blank, "c3", mean_loss=WRONG, proof=None)
        find(notebook, "imports")["source"] = f"import numpy as np\nterm = lambda m: {term}"
        return {"c3/hw1.ipynb": notebook}

    take(version("np.exp(m)"))
    if by == "page":
        give_mark(course, "c3", 3, "mean_loss")
    else:
        with Gradebook(f"sqlite:///{course.gradebook}") as gradebook:
            gradebook.find_grade("mean_loss", "hw1", "hw1", "c3").extra_credit = 3
            gradebook.db.commit()
    assert grades()["c3"]["score"] == "8"
    take(version("np.exp(-m)"))
    assert grades()["c3"]["status"] == "needs marking"
    give_mark(course, "c3", None, "mean_loss")
    assert grades()["c3"]["score"] == "10"


def test_nbgrader_reads_the_same_marks(course, blank, take):
    take({"c3/hw1.ipynb": solved(blank, "c3")})
    give_mark(course, "c3", 6.5, comment="Say why.")
    with Gradebook(f"sqlite:///{course.gradebook}") as gradebook:
        submission = gradebook.find_submission("hw1", "c3")
        assert (submission.score, submission.needs_manual_grade) == (16.5, False)
        assert gradebook.find_comment("proof", "hw1", "hw1", "c3").comment == "Say why."


@pytest.mark.parametrize("score", [-1, 10.5, float("nan"), "7", True])
def test_a_mark_out_of_range_is_refused(course, blank, take, score):
    take({"c3/hw1.ipynb": solved(blank, "c3")})
    with pytest.raises(Refused, match="from 0 to 10"):
        give_mark(course, "c3", score)


def test_a_mark_that_was_kept_is_not_replaced_unseen(course, blank, take):
    take({"c3/hw1.ipynb": solved(blank, "c3")})
    give_mark(course, "c3", 6)
    take({"c3/hw1.ipynb": solved(blank, "c3", proof="New.")})
    desk, alias, answer = open_answer(course, "c3")
    seen = {"seen": answer["mark"]["seen"]}
    for _ in range(2):  # as when the reply to the first was lost
        desk.save(alias, "proof", seen | {"score": 6})
    with pytest.raises(Refused, match="another tab") as refusal:
        desk.save(alias, "proof", seen | {"score": 2})
    assert refusal.value.stored == {"score": 6, "comment": ""}
