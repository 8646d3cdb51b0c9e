"""A small assignment, and submissions of it. Whatever must stay secret holds the word SECRET."""

import base64
import copy
import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

from nbformat import v4
from PIL import Image

from helpers.course import storage
from helpers.course.folder import Course
from helpers.course.marking.desk import Desk

QUESTIONS = """
import numpy as np
from helpers.course import Function, Number, Written
from helpers.questions import Mistake, Question

def product(name):
    return Number(name, Question(
        statement="Multiply @a by @b.",
        given={"a": 3, "b": 4},
        answer=lambda g: g.a * g.b,
        mistakes=[Mistake("sum for product", "Multiply them.", lambda g: g.a + g.b)],
        section="02-tail-bound.html#the-theorem",
        draw=lambda rng: {"a": rng.integers(1, 9000), "b": rng.integers(1, 9000)},
    ))

QUESTIONS = [
    product("first"), product("second"), product("third"),
    Number("share", Question(
        statement="What is a third?", answer=lambda g: 1 / 3, section="01-margins.html"
    )),
    Function(
        "mean_loss",
        answer=lambda g: np.exp(-g.margins).mean(),
        draw=lambda rng: {"margins": rng.normal(size=5)},
        cases=[{"margins": np.array([7.654321, 0])}],
        mistakes=[Mistake("sum for mean", "Divide by n.", lambda g: np.exp(-g.margins).sum())],
        section="01-margins.html#the-exponential-loss",
    ),
    Written("proof", "03-sharper-bound.html#the-theorem"),
]
"""
DRAWN = ("first", "second", "third")
RIGHT = {
    **{name: f'g = given("{name}")\n{name} = g.a * g.b' for name in DRAWN},
    "share": "share = 1 / 3",
    "mean_loss": "def mean_loss(margins):\n    return np.exp(-margins).mean()",
    "proof": "Because $a<b$.",
}
POINTS = {"first": 1, "second": 1, "third": 1, "share": 2, "mean_loss": 5, "proof": 10}
AUTOMATIC = 10
RUBRIC = "- 4: SECRET first step of the argument\n- 6: SECRET second step, where $a<b$"
ROSTER = 'id,name\n007,"Doe, Jr."\nab2,=1+1\nc3,<b>Zoë</b>\nd4,Student Four\n'


def cell(kind, source, name, **role):
    role = {"grade": False, "solution": False, "locked": not role.get("solution"), **role}
    new = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    return new(source, metadata={"nbgrader": {"schema_version": 3, "grade_id": name, **role}})


def source_notebook():
    cells = [cell("code", "import numpy as np", "imports")]
    for name, solution in RIGHT.items():
        cells.append(cell("markdown", f"## About {name}\n\nDo it.", f"{name}-prompt"))
        role = {"grade": True, "solution": True, "points": POINTS[name]}
        if name == "proof":
            scheme = f"=== BEGIN MARK SCHEME ===\n{RUBRIC}\n=== END MARK SCHEME ==="
            cells.append(cell("markdown", f"SECRET proof\n\n{scheme}", name, **role))
            continue
        if name != "mean_loss":
            cells.append(cell("code", f'show("{name}")', f"{name}-numbers"))
        code = f"### BEGIN SOLUTION\n{solution}  # SECRET\n### END SOLUTION"
        if name == "mean_loss":
            head, body = solution.splitlines()
            code = f"{head}\n    ### BEGIN SOLUTION\n{body}  # SECRET\n    ### END SOLUTION"
        cells.append(cell("code", code, name, **role))
    cells.append(cell("code", "assert mean_loss(np.zeros(2)) == 1", "trial"))
    return v4.new_notebook(cells=cells)


def handout(course):
    return json.loads(course.handout("hw1").read_text(encoding="utf-8"))


def solved(blank, student_id, **answers):
    """The handout with every answer right, but for `answers`. None leaves one blank."""
    notebook = copy.deepcopy(blank)
    notebook["cells"][0]["source"] = f"STUDENT_ID = {student_id!r}"
    for name, source in (RIGHT | answers).items():
        if source is not None:
            find(notebook, name)["source"] = source
    return notebook


def find(notebook, name):
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)


def hand_in(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return folder


def zipped(path, files, time=(2027, 1, 1, 0, 0, 0)):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, time), as_bytes(content))
    return path


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def add_after(notebook, name, *cells):
    after = notebook["cells"].index(find(notebook, name)) + 1
    notebook["cells"][after:after] = cells
    return notebook


def png(width):
    """A picture in base 64, which its width identifies."""
    file = io.BytesIO()
    Image.new("RGB", (width, 2), "teal").save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def photo(width, source="![image.png](attachment:image.png)", name="image.png"):
    return v4.new_markdown_cell(source, attachments={name: {"image/png": png(width)}})


def plot(width, source="import matplotlib.pyplot as plt\nplt.plot([0, 1])"):
    output = v4.new_output("display_data", {"image/png": png(width)})
    return v4.new_code_cell(source, outputs=[output], execution_count=1)


def stored_course(name, folder):
    """Its code and notebooks are stored under another ending, so that no tool rewrites them."""
    root = shutil.copytree(Path(__file__).with_name(name), folder / "course")
    for path in list(root.rglob("*.stored")):
        path.rename(path.with_suffix(""))
    return Course.find(root)


def with_roster(course, text):
    (course.root / "roster.csv").write_text(text, encoding="utf-8")
    return Course.find(course.root)


def open_answer(course, folder, name="proof"):
    """The marking page's desk, its name for the student, and what it shows of their answer."""
    desk = Desk(Course.find(course.root), "hw1")
    alias = storage.digest(f"{desk.editions[-1].salt}:{folder}")
    return desk, alias, desk.answer(alias, name)


def give_mark(course, folder, score, name="proof", comment=""):
    desk, alias, answer = open_answer(course, folder, name)
    was = {} if answer["mark"]["waits"] else answer["mark"]
    desk.save(alias, name, answer["mark"] | {"score": score, "comment": comment, "was": was})


def set_points(course, name, points):
    edit_source(course, lambda n: find(n, name)["metadata"]["nbgrader"].update(points=points))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def edit_source(course, change):
    notebook = json.loads(course.source("hw1").read_text(encoding="utf-8"))
    change(notebook)
    course.source("hw1").write_text(json.dumps(notebook), encoding="utf-8")


def read_csv(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
