import json
import re

import nbformat
import openpyxl
import pytest

from helpers.course.commands.grade import grade
from helpers.course.commands.init import init
from helpers.course.commands.release import release
from helpers.course.folder import Course
from helpers.course.handout import read_table
from tests.course.sample import (
    RIGHT,
    ROSTER,
    RUBRIC,
    cell,
    edit,
    edit_source,
    find,
    hand_in,
    handout,
    set_points,
    solved,
)


def test_the_handout_holds_no_solution_answer_or_student(released, blank):
    nbformat.validate(nbformat.from_dict(blank))
    assert "".join(blank["cells"][0]["source"]).startswith('STUDENT_ID = ""')
    table = read_table("".join(find(blank, "setup")["source"]))
    everything = json.dumps([blank, table])
    for secret in ("SECRET", "7.654321", "outcomes", "sum for product", "Student Four"):
        assert secret not in everything
    assert table["numbers"]["first"][0].keys() == {"text", "given"}
    assert [path.name for path in released.root.glob("release/*/*")] == ["hw1.ipynb"]


def test_the_handout_picks_what_the_grader_picks_without_helpers(released, blank):
    source, key = "".join(find(blank, "setup")["source"]), released.released("hw1")[-1]
    assert not re.search(r"(import|from) (helpers|numpy)", source)
    names = {"STUDENT_ID": ""}
    exec(source, names)
    with pytest.raises(ValueError, match="Type your id"):
        names["given"]("first")
    drawn = set()
    for number in range(30):
        names["STUDENT_ID"] = f" S {number}\n"
        given = vars(names["given"]("first"))
        assert given == key.items[0].inputs[key.row(key.items[0], f"s{number}")]
        drawn.add(str(given))
    assert len(drawn) > 15


def test_releasing_again_changes_nothing(course):
    edit(course.handout("hw1"), "Do it.", "My own words.")
    assert "already released" in next(release(course, "hw1"))
    edit(course.source("hw1"), "Do it.", "Please do it.")
    with pytest.raises(ValueError, match="edits of its own"):
        list(release(course, "hw1"))
    assert "My own words." in course.handout("hw1").read_text()
    assert len(course.editions("hw1")) == 1


LONG = "A mean of squares is at least the square of the mean."


def role(name, **changes):
    return lambda notebook: find(notebook, name)["metadata"]["nbgrader"].update(changes)


def put(name, source):
    return lambda notebook: find(notebook, name).update(source=source)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (put("share", "share = 0.5"), "model solution of 'share' does not earn"),
        (put("imports", f"import numpy as np\n{RIGHT['mean_loss']}"), "blank"),
        (put("mean_loss", RIGHT["mean_loss"]), "put its `def` line above"),
        (role("share", points=0), "'share' is worth 0 marks"),
        (role("proof", solution=False, grade=False, task=True, locked=True), "text of 'proof'"),
        (put("proof-prompt", f"Prove it.\n\n{RUBRIC}"), "mark scheme of 'proof' would reach"),
        (put("proof", f"### BEGIN SOLUTION\nSECRET\n### END SOLUTION\n{RUBRIC}"), "its own cell"),
        (put("proof-prompt", "=== BEGIN MARKING SCHEME ==="), "would reach the handout"),
        (lambda n: [put(name, LONG)(n) for name in ("proof", "share-prompt")], "model answer of"),
        (put("share-numbers", "pass"), "would not see 'share'"),
        (put("first-prompt", "### begin solution\n12"), "would reach the handout"),
        (put("share", "### BEGIN SOLUTION\nshare = 1 / 3"), "no end solution"),
        (lambda n: n["cells"].remove(find(n, "share")), "'share' has no cell"),
    ],
)
def test_a_faulty_assignment_is_not_released(course, blank, change, cause):
    edit_source(course, change)
    with pytest.raises(ValueError, match=cause):
        list(release(course, "hw1"))
    assert (handout(course), len(course.editions("hw1"))) == (blank, 1)


def test_a_copy_of_the_source_does_not_go_out_as_a_data_file(course):
    course.source("hw1").with_suffix(".bak").write_bytes(course.source("hw1").read_bytes())
    with pytest.raises(ValueError, match=r"the file hw1\.bak"):
        list(release(course, "hw1"))


def test_the_handout_states_the_marks_that_the_cells_are_worth(course):
    opening = nbformat.v4.new_markdown_cell("Allow an hour. There are 100 marks.")
    edit_source(course, lambda notebook: notebook["cells"].insert(0, opening))
    edit_source(course, put("proof-prompt", "## A proof\n\n*10 marks.* Do it."))
    set_points(course, "proof", 7.5)
    assert "proof is worth 7.5, but its rubric adds up to 10" in " ".join(release(course, "hw1"))
    text = course.handout("hw1").read_text()
    assert ("There are 17.5 marks." in text, "*7.5 marks.* Do it." in text) == (True, True)


def test_a_fault_in_the_questions_file_is_placed(course):
    edit(course.questions("hw1"), 'product("third")', 'prodct("third")')
    with pytest.raises(ValueError, match=r"hw1.py, line \d+: NameError"):
        list(release(course, "hw1"))


def test_an_edit_changes_marks_only_when_asked(course, blank, grades, tmp_path):
    hand_in(tmp_path / "in", {"c3/hw1.ipynb": solved(blank, "c3", proof=None, share="share = .3")})
    edit(course.questions("hw1"), "lambda g: 1 / 3,", "lambda g: 1 / 3, tolerance=0.1,")
    edit(course.questions("hw1"), "9000", "8000")
    list(grade(course, "hw1", tmp_path / "in"))
    assert grades()["c3"]["score"] == "8"
    with pytest.raises(ValueError, match="--update"):
        list(release(course, "hw1"))
    assert "changed: first, second, third, share" in " ".join(release(course, "hw1", update=True))
    assert grades()["c3"]["status"].startswith("not graded yet")
    hand_in(tmp_path / "in", {"d4/hw1.ipynb": solved(handout(course), "d4", proof=None)})
    list(grade(course, "hw1", tmp_path / "in"))
    assert [grades()[student]["score"] for student in ("c3", "d4")] == ["10", "10"]


def test_ordinary_nbgrader_cells_and_data_files_work(course, grades, tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(21) == 42, 'SECRET'\n### END HIDDEN TESTS"
    right = "double = lambda x: x * int(open('factor.txt').read())"
    added = [
        cell("code", right, "double", solution=True),
        cell("code", hidden, "double-test", grade=True, points=4),
    ]
    edit_source(course, lambda notebook: notebook["cells"].extend(added))
    (course.source("hw1").parent / "factor.txt").write_text("2")
    list(release(course, "hw1"))
    good = solved(handout(course), "c3", double=right, proof=None)
    bad = solved(handout(course), "d4", double="double = print", proof=None)
    bad["cells"].pop()
    list(grade(course, "hw1", hand_in(tmp_path / "in", {"c3/a.ipynb": good, "d4/a.ipynb": bad})))
    assert [grades()[student]["score"] for student in ("c3", "d4")] == ["14", "10"]
    assert "SECRET" not in (course.root / "export/hw1/feedback/d4.html").read_text()
    (course.handout("hw1").parent / "factor.txt").write_text("3")
    with pytest.raises(ValueError, match=r"factor\.txt has edits of its own"):
        list(release(course, "hw1", update=True))


def test_init_keeps_edits_and_takes_a_new_roster(tmp_path):
    roster, root = tmp_path / "class.csv", tmp_path / "course"
    roster.write_text(ROSTER, encoding="utf-8")
    (tmp_path / ".git").mkdir()
    list(init(root, roster))
    assert (root / ".gitignore").read_text().endswith("\n*\n")
    (root / "source/hw1/hw1.ipynb").write_text("mine")
    roster.write_text("id\nnew\n")
    list(init(root, roster))
    assert (root / "source/hw1/hw1.ipynb").read_text() == "mine"
    assert [student.id for student in Course.find(root / "source").roster.students] == ["new"]
    (root / "roster.csv").write_text("id\nedited\n")
    assert "which you have edited" in " ".join(init(root, roster))
    assert (root / "roster.csv").read_text() == "id\nedited\n"


def test_init_takes_a_workbook_and_a_column_of_ids(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Class list"], ["Name", "Matrikel"], ["Zoë B", 7]):
        workbook.active.append(row)
    workbook.active["B3"].number_format = "000"
    workbook.save(tmp_path / "class.xlsx")
    list(init(tmp_path / "course", tmp_path / "class.xlsx", id_column="matrikel"))
    list(init(tmp_path / "course", tmp_path / "class.xlsx"))
    (student,) = Course.find(tmp_path / "course").roster.students
    assert (student.id, student.name) == ("007", "Zoë B")
    assert "Zoë B,007" in (tmp_path / "course/roster.csv").read_text(encoding="utf-8")


def test_init_explains_a_copy_without_the_assignments(tmp_path):
    with pytest.raises(ValueError, match="without the assignments"):
        list(init(tmp_path / "course", tmp_path / "class.csv", shipped=tmp_path / "absent"))
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 3", "format = 4", "upgrade margin-book"),
        ("seconds = 20", "second = 20", "no setting 'second'"),
        ("seconds = 20", "seconds = 'long'", "`seconds` must be a number"),
        ("https://", "", "must start with https://"),
    ],
)
def test_faulty_settings_are_refused(course, old, new, cause):
    edit(course.root / "course.toml", old, new)
    with pytest.raises(ValueError, match=cause):
        Course.find(course.root)
