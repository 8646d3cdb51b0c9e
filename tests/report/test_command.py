"""`margin-book audit`, as it is typed."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from helpers.cli import main
from helpers.report import command

CLEAN = "label,score\n1,2\n0,0.5\n0,-1\n1,-0.25\n1,3\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        Path("scores.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["audit", "scores.csv", *options])
        return status, "".join(capsys.readouterr())

    return run


def page(name="scores.audit.html"):
    return BeautifulSoup(Path(name).read_bytes(), "html.parser")


def test_it_writes_one_page_that_names_the_worst_lines(run):
    status, said = run(CLEAN, "--worst", "2")
    assert status == 0
    assert "“score” is read as a score that is positive for “1”" in said
    assert "Errors: 2 of 5. Wrote scores.audit.html." in said
    (worst,) = (table for table in page().select("table") if table.th.text == "line")
    assert [row.th.text for row in worst.select("tbody tr")] == ["3", "5"]
    assert page().img["src"].startswith("data:image/png")
    assert "uniform band" not in page().text
    assert "declare them held out (--held-out)" in page().text


def test_held_out_rows_get_the_exact_limit(run):
    run("y,prob\n" + "1,0.9\n0,0.2\n" * 138 + "1,0.8\n" + "1,0.3\n" * 8, "--held-out")
    assert "5.01%" in page().text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_file_gives_the_same_report(run, encoding):
    text = "Étiquette;Score\r\nété;2\r\nhiver;0,5\r\nHiver;-1\r\nété;-0,25\r\n;\r\n"
    run(text, "--positive", "Été", "-o", "plain.html")
    assert "Errors: 2 of 4" in run(text.encode(encoding), "--positive", "Été")[1]
    assert page() == page("plain.html")


def test_a_column_is_named_by_its_heading_or_its_number(run):
    text = "a,b,1,B\n1,-1,2,3\n0,-1,-2,4\n1,-1,1,-5\n0,1,-1,6\n"
    for scores, errors in [("b", 3), ("B", 3), ("1", 0), ("2", 3)]:
        assert f"Errors: {errors} of 4" in run(text, "--labels", "A", "--scores", scores)[1]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("y,f\n1,0.9\n0,0.2\n", "", "Add --probabilities or --signed."),
        ("y,f\ncat,1\ndog,-2\n", "", "“cat” or “dog”. Add --positive LABEL."),
        ("y,f,g\n1,1.5,2\n0,-2,3\n1,1,-4\n", "", "Add --labels COLUMN and --scores COLUMN."),
        (CLEAN, "--scores p", "No column is headed “p”. Give a heading or a number: 1 “label”"),
        ("y,f,f\n1,1,2\n0,-2,3\n", "--scores f", "Several columns are headed “f”"),
        (CLEAN, "--probabilities", "Line 2: 2 is no probability"),
        (CLEAN, "-o scores.csv", "scores.csv holds the scores"),
        (b"PK\x03\x04", "", "save the table as CSV"),
        (CLEAN + "1," + "0" * 70, "", "has more than"),
        (CLEAN + "1,1\n" * 5, "", "has more than"),
    ],
)
def test_a_doubt_or_a_fault_is_one_line_and_writes_nothing(
    run, monkeypatch, content, options, cause
):
    monkeypatch.setattr(command, "MAX_BYTES", 100)
    monkeypatch.setattr(command, "MAX_LINES", 10)
    status, said = run(content, *options.split())
    assert (status, said.count("\n")) == (1, 1)
    assert cause in said
    assert [path.read_bytes()[:2] for path in Path().iterdir()] in ([b"y,"], [b"la"], [b"PK"])


def test_the_files_text_stays_text(run):
    bold, script = "<b>$x^$</b>", "<script>{title}</script>"
    assert run(f"{bold},f\n{script},1\nno,-1\n", "--labels", "1", "--positive", script)[0] == 0
    assert page().select("b, script") == []
    assert script in page().text
