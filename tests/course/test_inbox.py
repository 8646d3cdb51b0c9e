"""Which hand-in is graded, and what becomes of the rest."""

import re

import pytest

from helpers.cli import main
from helpers.course.commands.grade import grade
from tests.course.sample import (
    as_bytes,
    give_mark,
    hand_in,
    open_answer,
    solved,
    with_roster,
    zipped,
)

CANVAS = (
    'Student,ID,SIS User ID,SIS Login ID,Section\n"One, Ann",11,c3,aone,S\n"Two, Bo",12,d4,bt,S\n'
)
MOODLE = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade\n"
    "Participant 5,Ann One,c3,Submitted,,100.00\nParticipant 6,Bo Two,d4,Submitted,,100.00\n"
)


@pytest.fixture
def versions(blank):
    """A earns 10, and B earns 8."""
    return {"A": solved(blank, "c3", proof=None), "B": solved(blank, "c3", proof=None, share=None)}


def feedback(course):
    return (course.root / "export/hw1/feedback/c3.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("platform", ["canvas", "moodle", "folders"])
def test_a_then_b_then_a_leaves_a_and_old_downloads_undo_nothing(
    course, versions, grades, take, tmp_path, platform
):
    course = with_roster(course, MOODLE if platform == "moodle" else CANVAS)
    paths = []
    for day, (version, score) in enumerate([("A", "10"), ("B", "8"), ("A", "10")], 1):
        if platform == "folders":
            take({"c3/hw1.ipynb": versions[version]})
            paths.append(take.last)
        else:
            canvas = f"oneann_11_70{day}1_hw1.ipynb"
            name = canvas if platform == "canvas" else "Ann One_5_assignsubmission_file/hw1.ipynb"
            path = tmp_path / f"{day}.zip"
            paths.append(zipped(path, {name: versions[version]}, (2027, 1, day, 0, 0, 0)))
            list(grade(course, "hw1", path))
        for old in paths:
            list(grade(course, "hw1", old))
            assert grades()["c3"]["score"] == score
    assert grades()["c3"]["notes"] == ""


def test_a_new_moodle_download_does_not_undo_work_sent_by_other_means(
    course, versions, grades, take
):
    with_roster(course, MOODLE)
    on_moodle = {"Ann One_5_assignsubmission_file/hw1.ipynb": versions["B"]}
    take(on_moodle)
    take({"c3/hw1.ipynb": versions["A"]})
    take(on_moodle)
    assert grades()["c3"]["score"] == "10"


def test_an_older_canvas_file_does_not_undo_late_work(course, versions, grades, take):
    with_roster(course, CANVAS)
    take({"oneann_LATE_11_902_hw1.ipynb": versions["A"]}, zipped=True)
    assert "it is older" in take({"oneann_11_901_hw1.ipynb": versions["B"]}, zipped=True)
    assert grades()["c3"]["score"] == "10"


def test_of_two_notebooks_the_newer_is_graded_and_both_are_named(blank, versions, grades, take):
    files = {
        "all/C3/hw1 (1).ipynb": versions["A"],
        "all/C3/hw1.ipynb": solved(blank, "c3", proof=None, share="share = 9"),
        "all/C3/.ipynb_checkpoints/hw1-checkpoint.ipynb": blank,
    }
    take(files, zipped=True)
    row = grades()["c3"]
    assert (row["score"], row["status"]) == ("10", "graded")
    assert row["notes"] == "duplicate: graded the newest, hw1 (1).ipynb, and not hw1.ipynb"


@pytest.mark.parametrize("stage", ["untouched", "id only", "half done"])
def test_an_earlier_stage_does_not_beat_the_solved_notebook(
    course, blank, versions, grades, take, stage
):
    with_roster(course, CANVAS)
    only_id = blank | {"cells": [versions["A"]["cells"][0], *blank["cells"][1:]]}
    newer = {"untouched": blank, "id only": only_id, "half done": versions["B"]}[stage]
    take({"oneann_11_1_mine.ipynb": versions["A"], "oneann_11_2_hw1.ipynb": newer}, zipped=True)
    assert grades()["c3"]["score"] == "10"
    assert "graded the fullest, mine.ipynb, and not hw1.ipynb" in feedback(course)


def test_the_student_is_told_of_a_later_file_that_was_set_aside(
    course, blank, versions, grades, take
):
    take({"c3/hw1.ipynb": versions["A"]})
    take({"c3/blank.ipynb": blank})
    take({"c3/final.ipynb": b'{"cells": ['})
    assert grades()["c3"]["score"] == "10"
    assert "Set aside blank.ipynb (it holds no answers)" in feedback(course)
    assert "Set aside final.ipynb (it is not valid JSON" in feedback(course)


def test_a_pdf_of_proofs_is_shown_and_waits_for_a_mark(course, versions, grades, take):
    files = {"c3/hw1.ipynb": versions["A"], "c3/proofs.pdf": b"%PDF-1.7 one"}
    assert "proofs.pdf" in take(files)
    first = take.last
    assert (grades()["c3"]["score"], grades()["c3"]["status"]) == ("", "needs marking")
    desk, alias, answer = open_answer(course, "c3")
    (file,) = answer["work"]["files"]
    assert desk.file(alias, file["digest"]) == (b"%PDF-1.7 one", "application/pdf")
    give_mark(course, "c3", 9)
    take(files)
    assert grades()["c3"]["score"] == "19"

    take({"c3/proofs.pdf": b"%PDF-1.7 two"})
    assert grades()["c3"]["status"] == "needs marking"
    give_mark(course, "c3", 10)
    list(grade(course, "hw1", first))
    assert grades()["c3"]["score"] == "20"


def test_a_proof_in_a_second_notebook_is_shown(course, blank, versions, take):
    proofs = solved(blank, "c3", **dict.fromkeys(["first", "second", "mean_loss"]), proof="Mine.")
    take({"c3/a.ipynb": proofs, "c3/b.ipynb": versions["A"]}, zipped=True)
    answer = open_answer(course, "c3")[2]
    assert answer["mark"]["automatic"] is None
    assert "Mine." in answer["work"]["files"][0]["html"]


@pytest.mark.parametrize(("name", "what"), [("link", "a web link"), ("text", "a text entry")])
def test_an_entry_typed_into_canvas_is_not_missing(course, grades, take, name, what):
    with_roster(course, CANVAS)
    take({f"oneann_LATE_11_{name}.html": b"<html>https://colab.example/1</html>"}, zipped=True)
    assert grades()["c3"]["status"] == f"unreadable: it is {what}, not a notebook"


@pytest.mark.parametrize(
    ("roster", "group", "own", "status"),
    [
        (CANVAS, "team3_11_901_hw1.ipynb", "twobo_12_902_hw1.ipynb", "refused: it is named after"),
        (CANVAS, "group_11_12_901_hw1.ipynb", "twobo_12_902_hw1.ipynb", "refused"),
        (MOODLE, "Team 3_5_assignsubmission_file/a", "Bo Two_6_assignsubmission_file/a", "missing"),
        (MOODLE, "Default group_assignsubmission_file/c3.ipynb", "d4.ipynb", "missing"),
        (CANVAS, "c3_d4/hw1.ipynb", "d4.ipynb", "missing"),
    ],
)
def test_group_work_is_refused_by_name(
    course, blank, versions, grades, take, roster, group, own, status
):
    with_roster(course, roster)
    said = take({group: versions["A"], own: solved(blank, "d4", proof=None)}, zipped=True)
    assert re.search(
        f"Not graded: {group}: (it is named after|its name holds the ids c3 and d4)", said
    )
    assert grades()["c3"]["status"].startswith(status)
    assert grades()["d4"]["score"] == "10"


@pytest.fixture
def withdraw(course, monkeypatch, capsys):
    def run(*words):
        monkeypatch.chdir(course.root)
        main(["course", "grade", "hw1", "--withdraw", *words])
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", ["bo.pdf", "proofs.pdf", "bo.ipynb", "hw1.ipynb"])
def test_a_withdrawn_file_leaves_all_as_it_was(course, blank, grades, take, withdraw, name):
    take({"c3/hw1.ipynb": solved(blank, "c3"), "c3/proofs.pdf": b"%PDF Ann's"})
    give_mark(course, "c3", 6)
    before = grades()["c3"]["score"], open_answer(course, "c3")[2]
    wrong = b"%PDF Bo's" if name.endswith(".pdf") else as_bytes(solved(blank, "d4", proof="Bo's"))
    take({f"c3/{name}": wrong})
    assert grades()["c3"]["score"] == ""
    copy = course.root / re.search(r"kept as (\S+)", withdraw("C3", name))[1]
    assert (copy.name, copy.read_bytes()) == (name, wrong)
    assert "which you withdrew" in " ".join(grade(course, "hw1", take.last))
    assert (grades()["c3"]["score"], open_answer(course, "c3")[2]) == before
    assert "bo." not in feedback(course)
    copy.unlink()
    list(grade(course, "hw1", take.last))
    assert grades()["c3"]["score"] == ""


@pytest.mark.parametrize("name", ["bo.pdf", "bo.ipynb"])
def test_withdrawing_the_only_file_leaves_the_student_missing(
    versions, grades, take, withdraw, name
):
    take({f"c3/{name}": b"%PDF" if name.endswith(".pdf") else versions["A"]})
    assert f"On file for them: '{name}'" in withdraw("c3", "bo")
    assert "not the id of one student" in withdraw("c9", name)
    withdraw("c3", name)
    assert grades()["c3"]["status"] == "missing: nothing was handed in"


@pytest.mark.parametrize(
    ("file", "given"),
    [("c3/team_12_901_hw1.ipynb", "c3"), ("hw1_c3.ipynb", "hw1_c3.ipynb"), ("hw1.ipynb", "c3.zip")],
)
def test_one_students_folder_zip_or_file_can_be_given(
    course, versions, grades, tmp_path, file, given
):
    course = with_roster(course, CANVAS)
    hand_in(tmp_path, {file: versions["A"]})
    zipped(tmp_path / "c3.zip", {file: versions["A"]})
    list(grade(course, "hw1", tmp_path / given))
    assert [row["score"] for row in grades().values()] == ["10", ""]


def test_a_folder_of_the_class_may_be_named_like_a_student(course, versions, grades, tmp_path):
    files = {"c3.ipynb": versions["A"], "nobody.ipynb": versions["B"]}
    list(grade(course, "hw1", hand_in(tmp_path / "d4", files)))
    assert [row["score"] for row in grades().values()] == ["", "", "10", ""]
