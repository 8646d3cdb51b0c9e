"""Where the proximal method starts. A bad start costs time, not accuracy."""

import numpy as np

from helpers._core.checks import Floats
from helpers.svc._coordinate_steps import sparse_start
from helpers.svc._gram import Gram, KernelGram, SparseGram
from helpers.svc._pair_steps import kernel_start
from helpers.svc.active_set import Solution
from helpers.svc.proximal import TOLERANCE, Box, Point, descend

FEW_ROWS = 300  # a kernel fit on no more is too quick to repay loading Numba
HIGH_COST = 100  # cost times |x|^2 is about how many sweeps a multiplier needs to reach the cost


def solve_proximal(gram: Gram, y: Floats, cost: Floats) -> Solution:
    """The optimum, with one cost for each row. With a kernel, its `beta` is alpha y."""
    signed, residual, plane = _solve(gram, y, cost)
    alpha = (signed * y).clip(0.0, cost)
    noise = TOLERANCE / 10 * alpha.sum() / (1 + np.count_nonzero((alpha > 0) & (alpha < cost)))
    alpha = np.where(alpha <= noise, 0.0, np.where(alpha >= cost - noise, cost, alpha))
    beta = plane[:-1] if isinstance(gram, SparseGram) else alpha * y
    if np.ptp(y - residual) <= 1e-9 * min(1.0, alpha.sum() * gram.scale):
        beta = np.zeros_like(beta)
    return Solution(beta, float(plane[-1]), alpha)


def _solve(gram: Gram, y: Floats, cost: Floats) -> Point:
    n, box = len(y), Box(np.minimum(y * cost, 0.0), np.maximum(y * cost, 0.0))
    if isinstance(gram, KernelGram):
        if n > FEW_ROWS:
            return _finish(gram, box, kernel_start(gram, y, box))
    elif cost.mean() * gram.lengths.mean() < HIGH_COST or not gram.is_factorised:
        return _finish(gram, box, sparse_start(gram, y, box))
    plane = np.zeros(1 + gram.shape[1] if isinstance(gram, SparseGram) else 1)
    ridge = 2.5 * max(1 / cost.mean(), gram.scale / 3)  # so large that most rows start free
    return descend(gram, box, Point(np.zeros(n), y, plane), np.zeros(n), ridge)


def _finish(gram: Gram, box: Box, rough: Point) -> Point:
    """Start from the ridge at which the largest error would move a multiplier by half its size."""
    if (error := box.violation(rough)) <= TOLERANCE:
        return rough
    alpha = np.abs(rough.signed)
    typical = (alpha / alpha.sum()) @ alpha
    ridge = 2 * max(error, 1e-6) / typical
    return descend(gram, box, rough, box.clip(rough.signed), ridge, is_new_centre=True)
