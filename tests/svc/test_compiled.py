"""The compiled loops. Newton's method would mend a wrong start, so each is also checked alone."""

import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse
from sklearn.svm import SVC

from helpers.svc import _scatter, rbf_kernel
from helpers.svc._coordinate_steps import sparse_start
from helpers.svc._gram import KernelGram, SparseGram
from helpers.svc._pair_steps import kernel_start
from helpers.svc.kernels import tiling
from helpers.svc.proximal import Box


def sparse_rows(n, p, density, seed=0):
    random = np.random.default_rng(seed)
    return scipy.sparse.csr_array(random.normal(size=(n, p)) * (random.random((n, p)) < density))


@pytest.mark.parametrize("density", [0, 0.01, 0.04, 0.9])
@pytest.mark.parametrize("fill", [150, 2**22])
def test_the_sparse_factor_solves_the_normal_equations(monkeypatch, density, fill):
    monkeypatch.setattr(_scatter, "MAX_FILL", fill)
    X, vector = sparse_rows(120, 80, density), np.cos(np.arange(81))
    scatter = _scatter.Scatter(SparseGram(X).entries, 80)
    for rows in (np.arange(120), np.arange(5, 120, 3), np.array([7])):
        table = np.column_stack([X[rows].toarray(), np.ones(len(rows))])
        matrix = table.T @ table + np.diag([0.3] * 80 + [0])
        assert scatter.solver(rows, 0.3)(vector) == pytest.approx(np.linalg.solve(matrix, vector))


def test_a_corner_too_large_to_factorise_is_declined(monkeypatch):
    monkeypatch.setattr(_scatter, "MAX_FACTORISED", 20)
    scatter = _scatter.Scatter(SparseGram(sparse_rows(50, 40, 0.5)).entries, 40)
    assert scatter.solver(np.arange(50), 1.0) is None


@pytest.mark.parametrize("is_radial", [False, True])
def test_a_rough_start_is_feasible_and_near_scikit_learns_answer(is_radial):
    X = sparse_rows(900, 60, 0.08)
    y = np.sign(X @ np.cos(np.arange(60)) + np.random.default_rng(1).normal(0.5, size=900))
    box = Box(np.minimum(y, 0), np.maximum(y, 0))
    if is_radial:
        start = kernel_start(KernelGram(*tiling(rbf_kernel(0.1), X.toarray())), y, box)
    else:
        start = sparse_start(SparseGram(X), y, box)
    peer = SVC(kernel="rbf" if is_radial else "linear", gamma=0.1, tol=1e-7).fit(X.toarray(), y)
    assert y - start.residual == pytest.approx(peer.decision_function(X.toarray()), abs=0.01)
    assert start.signed.sum() == pytest.approx(0, abs=1e-10)
    assert box.holds(start.signed)


FITS = """
import sys, numpy as np
from helpers import datasets, fit_svc, rbf_kernel
fit_svc(*datasets.overlapping_clouds(20_000, 0))
fit_svc(*datasets.overlapping_clouds(300, 0), kernel=rbf_kernel(1))
print("numba" in sys.modules)
print(fit_svc(*datasets.overlapping_clouds(400, 0), kernel=rbf_kernel(1)).gap < 1e-9)
print("numba" in sys.modules)
"""


def test_numba_is_loaded_only_on_need_and_needs_no_folder_to_write_to():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", FITS]
    done = subprocess.run(command, env=os.environ | nowhere, capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True", "True"], done.stderr
