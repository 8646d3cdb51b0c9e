"""Every public function and command

Each function is called on 10, 10 thousand and 10 million values: normal margins with mean 0.5, or
rows of two features with overlapping classes. Kernel fits take at most the first 20,000 rows, and
`fit_adaboost` runs 10 rounds. `tail_bound_from_loss` and `vacuity_threshold` get that many
thresholds or losses. `tail_range` solves two linear programs for each threshold, and is timed on 10
and on 100. A plot is timed up to its rendered picture, and an explorer up to its first one. Times
are the least of repeated calls.

Each command is timed once, whole, on a class of one student who hands in the blank handout.
"""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

import helpers
from benchmarks.timing import best_time, duration, table
from helpers import plots
from helpers.datasets import TEN, overlapping_clouds
from helpers.explorers.ch02 import tail_bound_explorer
from helpers.explorers.widget import LiveExplorer
from helpers.plots.style import new_panels

SIZES = (10, 10_000, 10_000_000)
COMMANDS = [
    "--help",
    "copy book",
    "course init . --roster class.csv",
    "course release hw1",
    "check release/hw1/hw1.ipynb",
    "course grade hw1 inbox",
    "course export hw1",
]


def rendered(plot: Callable[..., object], *data: object) -> None:
    figure, (ax,) = new_panels([3.3])
    plot(*data, ax)
    figure.canvas.draw()


def jobs(n: int) -> dict[str, Callable[[], object]]:
    margins = np.random.default_rng(0).normal(0.5, size=n)
    X, y = overlapping_clouds(n, 0)
    few = slice(20_000)
    loss, terms = helpers.exp_loss(margins), np.exp(-margins)
    losses = {scale: helpers.exp_loss(TEN, scale) for scale in (1.0, 2.0, 4.0)}
    model, report = LogisticRegression().fit(X[few], y[few]), helpers.audit(margins)
    fit = helpers.fit_svc(X, y)
    return {
        "signed_margins": lambda: helpers.signed_margins(y, margins),
        "margin_cdf": lambda: helpers.margin_cdf(margins, 0),
        "exp_loss": lambda: helpers.exp_loss(margins),
        "log_exp_loss": lambda: helpers.log_exp_loss(margins),
        "tail_bound": lambda: helpers.tail_bound(margins, 0),
        "tail_bound, ceiling": lambda: helpers.tail_bound(margins, 0, ceiling=10),
        "tail_bound_from_loss": lambda: helpers.tail_bound_from_loss(loss, margins),
        "vacuity_threshold": lambda: helpers.vacuity_threshold(terms),
        "recover_margin": lambda: helpers.recover_margin(loss, margins[1:], decimals=None),
        "best_tail_bound": lambda: helpers.best_tail_bound(margins, 0),
        "hinge_bound": lambda: helpers.hinge_bound(margins, 0),
        "tail_range": lambda: helpers.tail_range(losses, margins[:100] / 5, floor=-1, ceiling=1),
        "fit_svc": lambda: helpers.fit_svc(X, y),
        "fit_svc, budget": lambda: helpers.fit_svc(X, y, budget=0.7 * n),
        "fit_svc, rbf_kernel": lambda: helpers.fit_svc(
            X[few], y[few], kernel=helpers.rbf_kernel(1)
        ),
        "fit_svc, polynomial_kernel": lambda: helpers.fit_svc(
            X[few], y[few], kernel=helpers.polynomial_kernel(3)
        ),
        "fit_adaboost": lambda: helpers.fit_adaboost(X, y, 10),
        "model_margins": lambda: helpers.model_margins(model, X, y),
        "audit": lambda: str(helpers.audit(margins)),
        "plots.margin_cdf": lambda: rendered(plots.margin_cdf, margins),
        "plots.exp_loss": lambda: rendered(plots.exp_loss, margins),
        "plots.loss_shares": lambda: rendered(plots.loss_shares, margins),
        "plots.tail_bound": lambda: rendered(plots.tail_bound, margins),
        "plots.report": lambda: rendered(plots.report, report),
        "plots.classifier": lambda: rendered(plots.classifier, fit, X, y),
        "tail_bound_explorer": lambda: LiveExplorer(tail_bound_explorer(margins)),
    }


def imports() -> Iterator[list[str]]:
    for name in ("numpy", "helpers", "sklearn.svm"):
        job = partial(subprocess.run, [sys.executable, "-c", f"import {name}"], check=True)
        yield [f"`import {name}`", duration(best_time(job))]


def commands() -> Iterator[list[str]]:
    program = str(Path(sys.executable).with_name("margin-book"))
    with TemporaryDirectory() as folder:
        Path(folder, "class.csv").write_text("id\ns0\n")
        for command in COMMANDS:
            if "grade" in command:
                shutil.copytree(Path(folder, "release/hw1"), Path(folder, "inbox/s0"))
            words, checked = [program, *command.split()], not command.startswith("check")
            job = partial(subprocess.run, words, cwd=folder, capture_output=True, check=checked)
            yield [f"`margin-book {command}`", duration(best_time(job, budget=0))]


def run() -> Iterator[str]:
    rows: dict[str, list[str]] = {}
    for n in SIZES:
        for name, job in jobs(n).items():
            if n <= 10_000:
                job()  # imports are timed below
            rows.setdefault(name, [f"`{name}`"]).append(duration(best_time(job, budget=0.2)))
    yield table("Functions", ["", *(f"{n:,}" for n in SIZES)], rows.values())
    yield table("Start-up", ["", "time"], [*imports(), *commands()])
