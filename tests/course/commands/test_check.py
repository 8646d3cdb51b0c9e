import json
import subprocess
import sys

import pytest

from helpers.course.commands.check import check
from tests.course.sample import add_after, find, hand_in, photo, png, solved


@pytest.fixture
def faults(tmp_path):
    def found(notebook):
        path = hand_in(tmp_path, {"hw1.ipynb": notebook}) / "hw1.ipynb"
        return [finding for fine, finding in check(path) if not fine]

    return found


def test_the_blank_handout_lacks_everything(faults, blank):
    found = faults(blank)
    assert "id is missing" in found[0]
    assert ["no answer yet" in finding for finding in found[1:]] == [True] * 6


def test_wrong_answers_of_the_right_form_pass(faults, blank):
    assert faults(solved(blank, "c3", first="first = 5", share="share = 0,09")) == []


@pytest.mark.parametrize(
    ("answers", "finding"),
    [
        ({"share": "share = 'a third'"}, "(share): not a number"),
        ({"share": "share = deleted_earlier"}, "raised NameError"),
        ({"mean_loss": "def meanloss(m): return 1"}, "name 'mean_loss' is not defined"),
        ({"mean_loss": "def mean_loss(m): m.mean()"}, "returns nothing"),
        ({"mean_loss": "mean_loss = lambda m: m"}, "should return 1 number."),
        ({"mean_loss": "from helpers import exp_loss as mean_loss"}, "calls `helpers`"),
    ],
)
def test_a_malformed_answer_is_reported(faults, blank, answers, finding):
    assert finding in " ".join(faults(solved(blank, "c3", **answers)))


@pytest.mark.parametrize(
    ("source", "link"),
    [
        ("![page](photos/page.jpg)", "photos/page.jpg"),
        ("![](<my page.jpg>)", "my page.jpg"),
        ("<img width=300 src='https://photos.example/1.png'>", "https://photos.example/1.png"),
        ("![page][1]\n\n[1]: page.jpg", "page.jpg"),
        ("![](attachment:lost.png)", "attachment:lost.png"),
    ],
)
def test_a_picture_that_is_linked_but_not_embedded_is_reported(faults, blank, source, link):
    embedded = f"![](data:image/png;base64,{png(1)}) ![](<attachment:a b.png>)"
    cells = photo(1, embedded, "a b.png"), photo(1, source)
    (fault,) = faults(add_after(solved(blank, "c3"), "proof", *cells))
    assert f"The picture {link} is linked but not embedded" in fault


def test_a_spoilt_or_later_handout_is_refused(faults, blank):
    notebook = solved(blank, "c3")
    notebook["cells"].remove(find(notebook, "setup"))
    with pytest.raises(ValueError, match="copy that cell back"):
        faults(notebook)
    notebook["metadata"]["margin_book"]["format"] = 2
    with pytest.raises(ValueError, match="upgrade margin-book"):
        faults(notebook)


def test_the_first_releases_handout_checks_on_the_plain_install(request):
    absent = "nbgrader nbformat nbconvert ipykernel jupyter_client tqdm jinja2"
    absent += " bs4 filelock nh3 openpyxl py_mini_racer tornado mistune"
    program = f"""
import sys
sys.modules.update(dict.fromkeys({json.dumps([*absent.split(), "helpers.course.assignments"])}))
from helpers.cli import main
sys.exit(main())
"""
    path = request.path.parents[1] / "format1" / "submitted/c3/hw1/hw1.json"
    command = [sys.executable, "-c", program, "check", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "(first): answered" in done.stdout, done.stderr
    assert "1 to fix" in done.stdout  # the visible test of its wrong function
