"""Weights, sparse rows, large kernels, and what a long fit shows."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from helpers.datasets import SIX
from helpers.svc import InfeasibleBudgetError, _gram, _routes, fit_svc, rbf_kernel


@pytest.fixture
def first_route_only(monkeypatch):
    """A slower route would otherwise hide the failure of a quicker one."""
    for name in ("_linear_routes", "_kernel_routes"):
        routes = getattr(_routes, name)
        monkeypatch.setattr(_routes, name, lambda *args, routes=routes: routes(*args)[:1])


def labelled(X, seed, noise=0.5, positives=0.4):
    random = np.random.default_rng(seed)
    score = X @ random.normal(size=X.shape[1])
    score = score / score.std() + noise * random.normal(size=X.shape[0])
    return X, np.where(score > np.quantile(score, 1 - positives), 1, -1)


def normal(n, p, seed=0, **labels):
    return labelled(np.random.default_rng(seed).normal(size=(n, p)), seed + 1, **labels)


def counts(n, p, per_row, seed=0):
    """Words in documents, some far commoner than others."""
    shares = 1 / np.arange(1, p + 1)
    words = np.random.default_rng(seed).choice(p, n * per_row, p=shares / shares.sum())
    starts = np.arange(n + 1) * per_row
    return scipy.sparse.csr_array((np.ones(len(words)), words, starts), shape=(n, p))


def one_hot(n, levels, seed=0):
    blocks = [counts(n, count, 1, seed + index) for index, count in enumerate(levels)]
    return scipy.sparse.hstack(blocks, format="csr")


def assert_optimal(fit, X, y):
    """The duality gap and the exact zeros, from the multipliers and the scores alone."""
    signed, costs, margins = fit.alpha * y, fit.cost * fit.weights, y * fit.decision_function(X)
    if fit.kernel is None:
        length, dual_length = fit.beta @ fit.beta, ((signed @ X) ** 2).sum()
    else:
        length = dual_length = signed @ (y * margins - fit.beta0)
    primal = length / 2 + costs @ np.maximum(1 - margins, 0)
    assert fit.alpha.sum() - dual_length / 2 == pytest.approx(primal, rel=1e-9)
    assert fit.objective == pytest.approx(primal, rel=1e-9)
    assert fit.gap <= 1e-9
    assert abs(signed.sum()) <= 1e-10 * fit.alpha.sum()
    assert ((fit.alpha >= 0) & (fit.alpha <= costs)).all()
    assert not fit.alpha[margins > 1 + 1e-8].any()
    assert (fit.alpha == costs)[margins < 1 - 1e-8].all()
    assert not fit.slack[fit.alpha < costs].any()
    assert fit.margins == pytest.approx(margins, abs=1e-8)


def peak_bytes(job):
    tracemalloc.start()
    try:
        return job(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_weights_by_hand():
    # The lighter row caps both multipliers at 1/8, and the heavier one stays on the margin.
    fit = fit_svc([-1, 1], [-1, 1], cost=1 / 8, weights=[1, 3])
    assert [*fit.alpha, *fit.beta, fit.beta0] == pytest.approx([1 / 8, 1 / 8, 1 / 4, 3 / 4])
    assert fit.objective == pytest.approx(1 / 32 + 3 / 16)
    assert "total weighted slack 1.5," in str(fit)


@pytest.mark.parametrize("n", [40, 1500])
@pytest.mark.parametrize("kernel", [None, rbf_kernel(0.5)])
def test_a_weight_counts_copies_of_a_row(n, kernel):
    X, y = normal(n, 3)
    copies = np.random.default_rng(2).integers(3, size=n)
    fit = fit_svc(X, y, cost=0.5, kernel=kernel, weights=copies)
    repeated = fit_svc(X.repeat(copies, axis=0), y.repeat(copies), cost=0.5, kernel=kernel)
    assert_optimal(fit, X, y)
    assert fit.decision_function(X) == pytest.approx(repeated.decision_function(X), abs=1e-8)
    for form in ({"budget": copies @ fit.slack}, {"penalty": 2}):
        other = fit_svc(X, y, kernel=kernel, weights=copies, **form)
        assert other.margins == pytest.approx(fit.margins, abs=1e-7)


def test_the_callers_weights_stay_writable():
    weights = np.ones(6)
    fit = fit_svc(*SIX, weights=weights)
    weights[0] = 5
    assert fit.weights[0] == 1


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1], "6 rows but weights has 2"),
        ([1, 1, -1, 1, 1, 1], r"weights\[2\] is -1"),
        ([1, 1, np.nan, 1, 1, 1], "weights"),
        ([0] * 6, "zero for every row"),
        ([1, 1, 1, 0, 0, 0], "all of class 1"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        fit_svc(*SIX, weights=weights)


def test_a_fit_with_no_slope_says_so_and_weights_mend_it():
    X, y = [0, 1, 2, 3, 4, 5, 4], ["kept"] * 6 + ["lost"]
    assert "predicts one class, 'kept', for every row" in str(fit_svc(X, y))
    assert "weights=" in str(fit_svc(X, y))
    mended = fit_svc(X, y, weights=[1] * 6 + [6])
    assert "one class" not in str(mended)
    assert mended.predict([0, 4]).tolist() == ["kept", "lost"]
    assert "lower the budget" in str(fit_svc(X, y, budget=10))


SPARSE = {
    "one-hot": lambda: labelled(one_hot(3000, [40, 20, 5]), 1),
    "one-hot with no slope": lambda: labelled(one_hot(3000, [10, 10, 5]), 1, 5, 0.05),
    "signs that cancel": lambda: labelled(
        scipy.sparse.kron(one_hot(1000, [15, 15]), [[1, 1], [1, -1]]), 1
    ),
    "text": lambda: labelled(counts(400, 3000, 30) / 6, 1),
    "one-hot and a year": lambda: labelled(
        scipy.sparse.hstack([one_hot(2000, [30, 30]), 2000 + np.arange(2000)[:, None] % 4]), 1
    ),
}


@pytest.mark.usefixtures("first_route_only")
@pytest.mark.parametrize("shape", SPARSE)
@pytest.mark.parametrize("cost", [0.01, 1, 100])
def test_sparse_rows(shape, cost):
    X, y = SPARSE[shape]()
    X, weights = X.tocsr(), np.random.default_rng(3).uniform(0.5, 2, len(y))
    fit = fit_svc(X, y, cost=cost, weights=weights)
    assert_optimal(fit, X, y)
    assert ("one class" in str(fit)) == (shape == "one-hot with no slope")


@pytest.mark.parametrize("kernel", [None, rbf_kernel(0.3)])
def test_every_way_to_store_sparse_rows_gives_the_same_fit(kernel):
    X, y = labelled(counts(600, 200, 5), 1)  # a word may be entered twice in a row
    entries, table = X.data.copy(), X.toarray()
    expected = fit_svc(table, y, kernel=kernel).decision_function(table)
    frame = pd.DataFrame(table).astype(pd.SparseDtype(float, 0))
    for rows in (X, X.tocoo(), scipy.sparse.csc_matrix(X, dtype=np.int8), frame, table.T.copy().T):
        fit = fit_svc(rows, y, kernel=kernel)
        assert fit.decision_function(rows) == pytest.approx(expected, abs=1e-8)
    assert np.array_equal(X.data, entries)


def test_a_nan_among_sparse_rows_is_located():
    X = scipy.sparse.csr_array([[0, 1], [0, np.nan], [1, 0]])
    with pytest.raises(ValueError, match="row 1, column 1"):
        fit_svc(X, [0, 1, 1])


def test_sparse_rows_are_not_made_dense():
    X, y = labelled(counts(2000, 100_000, 20) / 5, 1)
    fit, peak = peak_bytes(lambda: fit_svc(X, y))
    assert peak < 50e6  # dense, they take 1,600 MB
    assert_optimal(fit, X, y)
    assert fit_svc(X, y, budget=fit.slack.sum()).cost == pytest.approx(1)
    with pytest.raises(InfeasibleBudgetError):
        fit_svc(scipy.sparse.vstack([X[:300], X[:1]]), [*y[:300], -y[0]], budget=1)


def test_nullable_columns_are_read_as_numbers():
    frame = pd.DataFrame(SIX[0]).astype({0: "Int64"})
    assert fit_svc(frame, SIX[1]).beta == pytest.approx([-0.6, -0.8])
    frame.iloc[2, 0] = pd.NA
    with pytest.raises(ValueError, match="row 2, column 0"):
        fit_svc(frame, SIX[1])


@pytest.mark.usefixtures("first_route_only")
@pytest.mark.parametrize("seed", range(12))
def test_radial_fits_from_rows_of_the_gram_matrix(seed):
    random = np.random.default_rng(seed)
    n, p = random.integers(400, 1400), random.choice([1, 3, 40])
    X, y = normal(n, p, seed, noise=[0, 0.5, 3][seed % 3], positives=[0.5, 0.1][seed % 2])
    X = X.round() + 2020 if seed % 4 == 0 else X  # ties, and an offset
    gamma, cost = random.choice([0.1, 1, 10]) / p, random.choice([0.01, 1, 100])
    fit = fit_svc(X, y, cost=cost, kernel=rbf_kernel(gamma))
    assert_optimal(fit, X, y)
    peer = SVC(C=cost, gamma=gamma, tol=1e-5).fit(X - X[0], y)
    assert fit.decision_function(X) == pytest.approx(peer.decision_function(X - X[0]), abs=0.01)


@pytest.mark.usefixtures("first_route_only")
@pytest.mark.parametrize(("p", "gamma"), [(2, 0.5), (2, 200), (60, 0.02)])
def test_clouds_far_apart_whose_rows_all_lie_near_the_margin(p, gamma):
    y = np.resize([-1, 1], 1500)
    X = normal(1500, p)[0] + 4 * y[:, None] / np.sqrt(p)
    assert_optimal(fit_svc(X, y, kernel=rbf_kernel(gamma)), X, y)


def test_a_kernel_on_many_rows_takes_a_small_part_of_the_gram_matrix():
    X, labels = make_moons(12_000, noise=0.2, random_state=0)
    fit, peak = peak_bytes(lambda: fit_svc(X, labels, kernel=rbf_kernel(1)))
    assert peak < 250e6  # the Gram matrix takes 1,150 MB
    assert_optimal(fit, X, 2 * labels - 1)


@pytest.mark.usefixtures("first_route_only")
def test_a_lack_of_room_costs_only_time(monkeypatch):
    X, y = normal(900, 10)
    for limit, room in {"MAX_KEPT": 20_000, "MAX_BLOCK": 30_000, "MAX_FACTORISED": 100}.items():
        monkeypatch.setattr(_gram, limit, room)
    assert_optimal(fit_svc(X, y, cost=3, kernel=rbf_kernel(0.3)), X, y)


@pytest.mark.parametrize(
    "settings", [{}, {"budget": 300}, {"kernel": rbf_kernel(1)}], ids=["cost", "budget", "kernel"]
)
def test_progress_is_one_line_and_only_on_request(capsys, settings):
    X, y = normal(600, 2)
    fit_svc(X, y, progress=True, **settings)
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert re.search(r"\rfit_svc, [\d.]+ s: done, with a relative duality gap of \de", err)
    fit_svc(X, y, **settings)
    assert capsys.readouterr() == ("", "")


def test_an_interrupted_fit_stops_and_says_how_far_it_got(capsys):
    X, y = normal(2000, 2)
    calls = iter(range(30))

    def kernel(A, B):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return rbf_kernel(1)(A, B)

    with pytest.raises(KeyboardInterrupt):
        fit_svc(X, y, kernel=kernel, progress=True)
    assert re.search(r"rows near the margin.*\n$", capsys.readouterr().err)
    fit_svc(*SIX)
    assert capsys.readouterr().err == ""


@pytest.mark.usefixtures("first_route_only")
@pytest.mark.parametrize("cost", [1, 1e4])
def test_thousands_of_levels(cost):
    X, y = labelled(one_hot(3000, [3000, 500, 4], seed=3), 1, noise=3)
    weights = 10 ** np.random.default_rng(0).uniform(-2, 1, len(y))
    assert_optimal(fit_svc(X, y, cost=cost, weights=weights), X, y)


@pytest.mark.usefixtures("first_route_only")
@pytest.mark.parametrize("kernel", [None, rbf_kernel(0.1)])
def test_a_cost_so_low_that_no_row_is_free(kernel):
    X, y = labelled(one_hot(3000, [300, 200, 100]) / 1000, 1, positives=0.5)
    fit = fit_svc(X, y, cost=10, kernel=kernel)
    assert (fit.alpha == 10).all()
    assert_optimal(fit, X, y)


def test_entries_outside_the_shape_are_refused():
    X = scipy.sparse.csr_array(([1.0, 1.0], [0, 7], [0, 1, 2]), shape=(2, 3))
    with pytest.raises(ValueError, match="outside its 3 columns"):
        fit_svc(X, [0, 1])
