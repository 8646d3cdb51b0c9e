"""Each test plants a file or opens a loopback port of its own, and then looks for it."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest

from helpers.course.execution.sandbox import sandbox
from helpers.course.execution.session import PACKAGE, Job, Limits, OverLimit, run, unconfined


def errors(launch, *cells):
    return [reply.error for reply in run(Job(cells), launch, Limits()).cells]


def test_there_is_no_network(launch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; socket.create_connection({listener.getsockname()}, 5).close()"
        assert errors(unconfined(), code) == [""]
        assert errors(launch, code) == ["ConnectionRefusedError"]


def test_the_course_the_home_folder_and_the_environment_are_hidden(released, tmp_path, monkeypatch):
    (tmp_path / "planted").write_text("planted")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PLANTED", "planted")
    cells = [f"open({str(path)!r})" for path in (released.key_file("hw1", 1), tmp_path / "planted")]
    cells.append("import os; os.environ['PLANTED']")
    assert errors(unconfined(), *cells) == ["", "", ""]
    assert errors(sandbox([released.root]), *cells) == [*["FileNotFoundError"] * 2, "KeyError"]


def test_scratch_space_is_small_and_there_is_one_process(launch):
    cells = {
        "open('note', 'w').write('fine')": "",
        "with open('big', 'wb') as file: file.write(bytes(10**8))": "OSError",
        "open('/note', 'w')": "OSError",
        "import os; os.fork() or os._exit(0)": "OSError",
        "import threading; t = threading.Thread(target=print); t.start(); t.join()": "",
    }
    assert errors(launch, *cells) == list(cells.values())


def test_the_books_libraries_work_inside(launch):
    code = """
import matplotlib.pyplot as plt, helpers
from sklearn.ensemble import RandomForestClassifier
RandomForestClassifier(2, n_jobs=-1).fit([[0], [1]], [0, 1])
plt.plot(helpers.fit_svc([[-1], [1]], [-1, 1]).alpha)
helpers.fit_svc(range(400), [0, 1] * 200, kernel=helpers.rbf_kernel(1))  # a compiled loop
"""
    (reply,) = run(Job([code], figures=True), launch, Limits(60)).cells
    assert (reply.trouble, len(reply.figures)) == ("", 1)


def test_a_notebook_that_is_slow_throughout_fails_as_a_whole(launch):
    with pytest.raises(OverLimit):
        run(Job([f"while True: {i}" for i in range(40)]), launch, Limits(0.1))


def test_a_notebook_that_sends_back_too_much_fails_as_a_whole(launch, monkeypatch):
    monkeypatch.setattr("helpers.course.execution.session.MAX_RUN_BYTES", 10_000)
    with pytest.raises(OverLimit, match="sent back"):
        run(Job(["print('x' * 9999)"] * 3), launch, Limits())


SEARCH = """
import json, sys
from pathlib import Path
from helpers.course.execution.sandbox import sandbox
from helpers.course.execution.session import PACKAGE, Job, Limits, run
home = sys.argv[1]
assert PACKAGE.is_relative_to(home)
code = f'''
import helpers, pathlib
roots = {home!r}, "/run"
found = sorted(path.name for root in roots for path in pathlib.Path(root).rglob("planted-*"))
'''
ran = run(Job([code], ["found"]), sandbox([Path(sys.argv[2])]), Limits())
print(json.dumps(ran.values["found"].value))
"""


@pytest.mark.parametrize("editable", [True, False])
def test_solutions_are_hidden_wherever_the_book_is_installed(tmp_path, editable):
    """The home folder holds the checkout, which holds the environment, which holds the course."""
    checkout = tmp_path / "checkout"
    venv.create(checkout / ".venv", symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": checkout / ".venv"}))
    for path in Path(np.__file__).parents[1].glob("numpy*"):
        shutil.copytree(path, libraries / path.name, ignore=shutil.ignore_patterns("tests"))
    package = (checkout if editable else libraries) / "helpers"
    shutil.copytree(PACKAGE, package)
    for path in (package, package / "course"):
        (path / "__init__.py").write_text("")  # this environment has no SciPy
    (libraries / "book.pth").write_text(str(checkout) if editable else "")
    (libraries / "matplotlib.py").write_text(f"get_cachedir = lambda: {str(tmp_path)!r}")
    (checkout / "pyproject.toml").touch()
    course = libraries / "course"
    for folder in (tmp_path, checkout / ".git", package / "course/assignments", course):
        folder.mkdir(exist_ok=True)
        (folder / "planted-secret").touch()
    (libraries / "planted-library").touch()
    (package / "planted-mathematics").touch()
    command = [checkout / ".venv/bin/python", "-c", SEARCH, tmp_path, course]
    environment = {"HOME": str(tmp_path), "PATH": str(Path(shutil.which("bwrap")).parent)}
    done = subprocess.run(command, env=environment, cwd=course, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == ["planted-library", "planted-mathematics"]


@pytest.mark.parametrize(
    "cause", ["Linux only", "not installed", "not permitted", "AppArmor.*sudo"]
)
def test_a_missing_sandbox_says_why(monkeypatch, tmp_path, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    if cause == "Linux only":
        monkeypatch.setattr(sys, "platform", "darwin")
    said = {"not permitted": "not permitted", "AppArmor.*sudo": "loopback: Failed RTM_NEWADDR"}
    if cause in said:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {said[cause]}' >&2; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(ValueError, match=cause):
        sandbox([])
