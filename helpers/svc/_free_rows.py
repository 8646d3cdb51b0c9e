"""The linear system of a proximal step. With K for the inner products of the free rows:

    (K + ridge) x + b = primal          sum of x = total

Here x is the change in their signed multipliers, and b the change in beta0.
"""

from collections.abc import Callable

import numpy as np

from helpers._core.checks import Floats
from helpers.svc._routines import solver

Times = Callable[[Floats], Floats]  # a matrix, as its product with a vector

MAX_FACTORISED = 4000  # equations


def cholesky(matrix: Floats, diagonal: Floats | float) -> Times:
    """Divides by matrix + diag(diagonal), of which it reads and overwrites the lower triangle."""
    matrix.flat[:: len(matrix) + 1] += diagonal
    if (divide := solver(matrix)) is None:
        raise np.linalg.LinAlgError(
            "The rows' inner products are not positive semi-definite, even allowing for rounding. "
            "Standardise the columns of X, and check that any kernel is a valid one."
        )
    return divide


def solve_directly(K: Floats, ridge: float, primal: Floats, total: float) -> tuple[Floats, float]:
    """x and b. Overwrites K."""
    divide = cholesky(K, ridge)
    x, per_b = divide(primal), divide(np.ones(len(primal)))
    b = (x.sum() - total) / per_b.sum()
    return x - b * per_b, b


def solve_iteratively(
    times: Times, divide: Times, ridge: float, primal: Floats, total: float, max_steps: int
) -> tuple[Floats, float, bool]:
    """x and b by conjugate gradients, and whether they are as accurate as the step needs.

    `times` multiplies by K, and `divide` roughly divides by K + ridge.
    """
    per_b = divide(np.ones(len(primal)))
    per_b = per_b / per_b.sum()
    x = total * per_b
    residual = primal - times(x) - ridge * x
    b, direction, last, goal = 0.0, np.zeros_like(x), 1.0, 0.01 * residual.var() * len(x)
    for _ in range(max_steps):
        b += (shift := float(per_b @ residual))
        residual -= shift  # which makes the next direction sum to 0
        # An error in a residual counts as error / ridge in a multiplier, which must be small beside
        # the typical change: a few rows, such as copies with opposite labels, can move far more.
        error, allowed = residual @ residual, 0.01 * ridge**2 * len(x)
        if error <= 1e-27 or (error <= goal and error <= allowed * np.sort(x * x)[len(x) // 2]):
            return x, b, True
        divided = divide(residual)
        size = residual @ divided
        direction, last = divided + size / last * direction, size
        direction -= direction.sum() * per_b
        image = times(direction) + ridge * direction
        length = size / (direction @ image)
        x += length * direction
        residual -= length * image
    return x, b, False


def nystrom(columns: Floats, corner: Floats, diagonal: float, ridge: float) -> Times:
    """Roughly divides by K + ridge, given some columns of K and the corner where they cross.

    Those columns explain K's large eigenvalues. The rest of its mean `diagonal` joins the ridge.
    """
    import scipy

    lapack, jitter = scipy.linalg.lapack, 1e-10 * diagonal * np.eye(len(corner))
    features = columns @ lapack.dtrtri(lapack.dpotrf(corner + jitter)[0])[0]
    scatter = features.T @ features
    rest = ridge + max(diagonal - scatter.trace() / len(features), 1e-8 * diagonal)
    divide = cholesky(scatter, rest)
    return lambda vector: (vector - features @ divide(vector @ features)) / rest
