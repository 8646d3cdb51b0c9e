"""The library routines that the solver and the kernels rest on.

SciPy's are two or three times quicker on large problems. A browser has NumPy only.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from helpers._core.checks import Floats
from helpers._core.dataset import Rows, dense, is_sparse


@cache
def _scipy() -> Any:
    try:
        import scipy
    except ModuleNotFoundError:
        return None
    return scipy


def inner_products(A: Rows, B: Rows) -> Floats:
    """a'b for each pair of rows."""
    return dense(A @ B.T)


def squared_lengths(X: Rows) -> Floats:
    """||x||^2 for each row."""
    return np.asarray(
        X.power(2) @ np.ones(X.shape[1]) if is_sparse(X) else np.einsum("ij,ij->i", X, X)
    )


def largest_entries(X: Rows) -> Floats:
    """The largest absolute value in each column, without a copy of X."""
    return np.asarray(np.maximum(dense(X.max(axis=0)), -dense(X.min(axis=0)))).ravel()


def squared_distances(A: Floats, B: Floats) -> Floats:
    """||a - b||^2 for each pair of rows, to the last digits however far they are from 0."""
    if scipy := _scipy():
        return np.asarray(scipy.spatial.distance.cdist(A, B, "sqeuclidean"))
    return np.asarray(sum(np.subtract.outer(a, b) ** 2 for a, b in zip(A.T, B.T, strict=True)))


def regularised_solver(matrix: Floats, diagonal: Floats) -> Callable[[Floats], Floats] | None:
    """Solves equations in matrix + diag(diagonal)."""
    for jitter in (1e-14, 1e-12):  # columns may be collinear, and rows may repeat
        shifted = matrix.copy()
        shifted.flat[:: len(matrix) + 1] += jitter * matrix.diagonal() + diagonal
        if divide := solver(shifted):
            return divide
    return None


def solver(matrix: Floats) -> Callable[[Floats], Floats] | None:
    """Solves equations in a symmetric `matrix`, which it may overwrite.

    None if rounding has left the matrix short of positive definite.
    """
    if scipy := _scipy():
        factor, failed = scipy.linalg.lapack.dpotrf(matrix.T, overwrite_a=True, clean=False)
        trsv = scipy.linalg.blas.dtrsv  # several times quicker than dpotrs on one long vector
        return None if failed else lambda vector: trsv(factor, trsv(factor, vector, trans=1))
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return None
    return partial(np.linalg.solve, matrix)
