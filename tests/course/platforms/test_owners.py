from pathlib import PurePosixPath

import pytest

from helpers.course.platforms.owners import Directory
from helpers.course.platforms.roster import read_roster

PLAIN = (
    "username,name,student id\njdoe,Jo Doe,\nlee,Kim Lee,\nx1,Al X,204060\n2027,Year,\n10,Ten,\n"
)
CANVAS = 'Student,ID,SIS Login ID,Section\n"Núñez-Li, Zoë M",11,zn,S\n"王, 明",12,wm,S\n'
MOODLE = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade\n"
    "Participant 5,A One,a,,,10.00\nParticipant 6,Same Name,b,,,10.00\n"
    "Participant 7,Same Name,c,,,10.00\n"
)


@pytest.mark.parametrize(
    ("roster", "path", "owner"),
    [
        (PLAIN, "Homework 10_jdoe_attempt_2027-01-04-10-10-10_with_lee.ipynb", "jdoe"),
        (PLAIN, "Homework 10_gone_attempt_2027-01-04-10-10-10_hw1.ipynb", None),
        (PLAIN, "881-97 - Jo Lee Doe - jdoe - Jan 10, 2027 1000 AM/hw1.ipynb", "jdoe"),
        (PLAIN, "881-97 - Ann Lee - Jan 10, 2027 1000 AM - hw1.ipynb", None),
        (PLAIN, "all/hw1 (204060) final.ipynb", "204060"),
        (PLAIN, "hw_10.ipynb", None),
        (PLAIN, "jdoe_hw1_10_01_2027.ipynb", "jdoe"),
        (PLAIN, "hw1_jdoe_2027_01_05.ipynb", "jdoe"),
        (PLAIN, "doejo_55_204060_hw1.ipynb", None),
        (PLAIN, "10/hw1.ipynb", "10"),
        (PLAIN, "hw1_204060_2026_final.ipynb", "204060"),
        (PLAIN, "HW1_204060_2_final.ipynb", "204060"),
        (PLAIN, "margins_204060_2026_final.ipynb", "204060"),
        (PLAIN, "hw1_204060_2027_final.ipynb", None),
        ("id\n1042\n2027\n", "hw1_1042_2027_final.ipynb", None),
        (PLAIN, "204060/hw1_204060_2027_final.ipynb", "204060"),
        (PLAIN, "doejo_204060_7001_hw1.ipynb", None),
        (CANVAS, "hw1group3_11_2027_a.ipynb", None),
        ("OrgDefinedId,Username\n#1234,#jdoe\n", "1-2 - jdoe - Jan 4/a.ipynb", "jdoe"),
        (CANVAS, "núñezlizoëm_11_1_a.ipynb", "zn"),
        (CANVAS, "nunezlizoe_LATE_11_1_a_2_3.ipynb", "zn"),
        (CANVAS, "τÄïµÿÄ_12_1_a.ipynb", "wm"),
        (CANVAS, "anon_a1b2c_11_a.ipynb", None),
        (MOODLE, "A One_77_assignsubmission_file/a.ipynb", "a"),
        (MOODLE, "Participant_5_assignsubmission_file_/a.ipynb", "a"),
        (MOODLE, "Same Name_7_assignsubmission_file_a.ipynb", "c"),
        (MOODLE, "Same Name_78_assignsubmission_file/a.ipynb", None),
        (MOODLE, "Team-A One_5_assignsubmission_file/a.ipynb", "a"),
    ],
)
def test_a_file_goes_to_its_own_student_or_to_nobody(tmp_path, roster, path, owner):
    (tmp_path / "class.csv").write_text(roster, encoding="utf-8")
    claim = Directory(read_roster(tmp_path / "class.csv"), "hw1").claim(PurePosixPath(path))
    assert (claim.student.id if claim.student and not claim.refusal else None) == owner
