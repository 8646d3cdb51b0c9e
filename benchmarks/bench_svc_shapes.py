"""The support vector classifier on categories, text, radial kernels and data frames

Times are CPU time on one thread, the least of a few runs that alternate between the solvers. The
cost is 1 unless stated. The peers run at their default tolerances, so they stop short of the
optimum, and `fit_svc` reaches the relative duality gap in brackets. `LinearSVC` has the hinge loss.
The speed-up is over the fastest peer, however far it stops; **below 1, `fit_svc` loses**. Memory is
the most that `fit_svc` reserves at once, beyond the data.

Labels are the sign of a random linear score plus noise, unless the data are moons or two clouds.
Levels and words follow Zipf's law. The radial kernel has gamma = 1 / (number of features). `SVC` is
left out on the categories, where it takes minutes, and ReHLine on sparse rows, which it refuses.

These fits use compiled loops, and all but the last table leave out loading them. That table is the
wall time of a script that imports one solver and fits once. Numba compiles on the first fit after
an install, and keeps the result.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import scipy.sparse
from sklearn.datasets import load_digits, make_moons
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import SVC

from benchmarks.bench_svc import Problem, fit_peer, labelled, normal
from benchmarks.timing import best_time, duration, peak_megabytes, table
from helpers import datasets, fit_svc
from helpers._core.checks import Floats
from helpers._core.dataset import Rows
from helpers.estimators import SupportVectorClassifier

HEADER = "problem", "`fit_svc`", "memory", "peers", "speed-up"


def cpu_times(*jobs: Callable[[], object]) -> list[float]:
    """Each job's least time. Taking turns spreads any other load on the machine evenly."""
    rounds: list[list[float]] = []
    while not rounds or (np.sum(rounds) < 3 and len(rounds) < 5):
        rounds.append([])
        for job in jobs:
            start = time.process_time()
            job()
            rounds[-1].append(time.process_time() - start)
    return list(np.min(rounds, axis=0))


def compare(problem: Problem, peers: Sequence[str]) -> list[str]:
    gaps: list[float] = []
    cost = problem.fit()[0].cost  # this loads the compiled loops too
    memory = peak_megabytes(lambda: gaps.append(problem.fit()[0].gap))
    ours, *theirs = cpu_times(problem.fit, *(partial(fit_peer, p, problem, cost) for p in peers))
    return [
        problem.name,
        f"{duration(ours)} ({gaps[0]:.0e})",
        f"{memory:.0f} MB",
        ", ".join(f"{peer} {duration(t)}" for peer, t in zip(peers, theirs, strict=True)),
        f"{min(theirs) / ours:.2f}",
    ]


def word_counts(n: int, p: int, per_row: int, random: np.random.Generator) -> Rows:
    shares = 1 / np.arange(1, p + 1)
    words = random.choice(p, n * per_row, p=shares / shares.sum()).astype(np.int32)
    starts = np.arange(n + 1, dtype=np.int32) * per_row
    return scipy.sparse.csr_array((np.ones(len(words)), words, starts), shape=(n, p))


def categories() -> Iterator[list[str]]:
    random = np.random.default_rng(7)
    for n, levels in ((50_000, [150, 80, 50, 12, 8]), (20_000, [400, 250, 80, 25, 5])):
        X = scipy.sparse.hstack([word_counts(n, k, 1, random) for k in levels], format="csr")
        for classes, noise, positives in (("even", 0.5, 0.45), ("8% positive", 1.5, 0.08)):
            y = labelled(X, noise, positives)[1]
            name = f"{n:,} x {sum(levels)}, {classes}"
            yield compare(Problem(f"{name}, sparse", X, y), ["LinearSVC"])
            yield compare(Problem(f"{name}, dense", X.toarray(), y), ["LinearSVC", "ReHLine"])


def other_categories() -> Iterator[list[str]]:
    random = np.random.default_rng(8)
    for n, levels, noise, positives, cost in (
        (50_000, [60] * 5, 2.5, 0.04, 1),
        (20_000, [40] * 19, 0.8, 0.3, 1),
        (20_000, [400, 250, 80, 25, 5], 0.5, 0.45, 100),
        (60_000, [2500, 600, 50, 7], 0.5, 0.45, 1),
    ):
        X = scipy.sparse.hstack([word_counts(n, k, 1, random) for k in levels], format="csr")
        name = f"{n:,} x {sum(levels):,}, {len(levels)} categories, {positives:.0%} positive"
        problem = Problem(f"{name}, cost {cost}", *labelled(X, noise, positives), [cost])
        yield compare(problem, ["LinearSVC"])


def text() -> Iterator[list[str]]:
    counts = word_counts(3000, 16_000, 120, np.random.default_rng(7))
    counts.sum_duplicates()
    problem = Problem("3,000 x 16,000", *labelled(TfidfTransformer().fit_transform(counts), 0.3))
    yield compare(problem, ["SVC"])
    yield compare(problem, ["LinearSVC"])


def radial_problems(n: int, widths: Sequence[int]) -> Iterator[tuple[str, Floats, Floats]]:
    X, labels = make_moons(n, noise=0.25, random_state=7)
    yield "moons", X, 2.0 * labels - 1
    for p in widths:
        yield "overlapping", *labelled(normal(n, p), noise=0.6)
    y = np.resize([-1.0, 1.0], n)
    for p in (2, *widths):
        yield "two clouds far apart", normal(n, p) + y[:, None] * max(4 / p**0.5, 0.5), y
    yield "5% positive", *labelled(normal(n, 6), 1.0, 0.05)


def radial(n: int, widths: Sequence[int]) -> Iterator[list[str]]:
    for name, X, y in radial_problems(n, widths):
        p = X.shape[1]
        yield compare(Problem(f"{n:,} x {p}, {name}", X, y, gamma=1 / p), ["SVC"])


def ratio(name: str, job: Callable[[], object], plain: Callable[[], object]) -> list[str]:
    seconds, usual = cpu_times(job, plain)
    return [name, duration(seconds), duration(usual), f"{seconds / usual:.2f}"]


def overheads() -> Iterator[list[str]]:
    X, y = labelled(normal(200_000, 50))
    frame = pd.DataFrame(X.round(2) * 100).round()
    nullable = frame.astype({0: "Int64"})
    name = "200,000 x 50 with one nullable column, and without"
    yield ratio(name, partial(fit_svc, nullable, y), partial(fit_svc, frame, y))
    estimator = SupportVectorClassifier(kernel="linear")
    name = "200,000 x 50 by the estimator, and by `fit_svc`"
    yield ratio(name, partial(estimator.fit, X, y), partial(fit_svc, X, y))
    digits = load_digits(return_X_y=True)
    name = "ten classes of digits by the estimator, and by `SVC`"
    yield ratio(name, partial(SupportVectorClassifier().fit, *digits), partial(SVC().fit, *digits))
    clouds = datasets.overlapping_clouds(10_000_000, 0)
    for budget in (7_000_000, 2_500_000):
        name = f"10 million x 2 with a budget of {budget:,}, and with a cost"
        yield ratio(name, partial(fit_svc, *clouds, budget=budget), partial(fit_svc, *clouds))


def first_fit(name: str, rows: str, kernel: str, peer: str) -> list[str]:
    data = f"import numpy as np, scipy; X = {rows}; y = X @ np.cos(range(X.shape[1])) > 0; "
    ours = f"from helpers import *; fit_svc(X, y, kernel={kernel})"
    with tempfile.TemporaryDirectory() as cache:
        settings = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}

        def seconds(script: str, budget: float) -> str:
            line = [sys.executable, "-W", "ignore", "-c", data + script]
            job = partial(subprocess.run, line, env=settings, check=True)
            return duration(best_time(job, budget=budget))

        theirs = f"from sklearn.svm import *; {peer}.fit(X, y)"
        return [name, seconds(ours, 0), seconds(ours, 2), seconds(theirs, 2)]


def first_fits() -> Iterator[list[str]]:
    rows = "np.random.default_rng(0).normal(size=(2500, 10))"
    yield first_fit("2,500 x 10, radial", rows, "rbf_kernel(0.1)", "SVC(gamma=0.1)")
    rows = "scipy.sparse.random_array((20_000, 760), density=0.007, format='csr', rng=0)"
    yield first_fit("20,000 x 760, sparse", rows, "None", "LinearSVC(loss='hinge')")


def run() -> Iterator[str]:
    warnings.simplefilter("ignore")  # the peers often stop at their limit of steps
    yield table("One-hot categories", HEADER, categories())
    yield table("Other categories, sparse", HEADER, other_categories())
    yield table("Sparse text", HEADER, text())
    yield table("Radial kernel", HEADER, [*radial(2500, (10, 784)), *radial(5000, (30,))])
    yield table("Radial kernel, many rows", HEADER, radial(20_000, (10,)))
    yield table("Overheads", ("problem", "first", "second", "ratio"), overheads())
    header = "problem", "`fit_svc`, compiling", "`fit_svc`", "scikit-learn"
    yield table("One fit in a new process", header, first_fits())
