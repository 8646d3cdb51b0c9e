"""A rough kernel fit, by sequential minimal optimisation on one block of rows after another.

A step raises one signed multiplier and lowers another as much, which keeps their sum at 0. Such
steps soon show which rows lie on the margin, but would take very long to get the last digits.
"""

import numpy as np

from helpers._core.checks import Floats
from helpers.svc._compiled import compiled
from helpers.svc._gram import Indices, KernelGram
from helpers.svc.proximal import Box, Point, report_error

ROUGH = 1e-3  # how far apart two rows may want beta0 to be
MAX_BLOCK = 1024  # rows


def kernel_start(gram: KernelGram, y: Floats, box: Box) -> Point:
    """Half of each block is the rows that most want to move, and the rest is from the last one."""
    n = len(y)
    signed, residual, spread, steps = np.zeros(n), y.copy(), 2.0, 0
    block = np.append(_some((y > 0).nonzero()[0]), _some((y < 0).nonzero()[0]))
    for _ in range(300 + n // 20):
        moved, change = signed[block], np.zeros(n)
        few = gram.values(block, block), residual[block], *box.take(block)
        steps += _pair_steps(*few, moved, max(ROUGH / 2, spread / 10))
        change[block], signed[block] = moved - signed[block], moved
        is_free = box.has_inside(signed)
        residual -= gram.times(change, keep=is_free.nonzero()[0])

        rising, falling = box.movable(signed, residual)
        spread, free = rising.max() - falling.min(), int(is_free.sum())
        report_error(is_free, spread / 2)
        # So many steps mean a high cost, where Newton's method is quicker.
        if not spread > ROUGH or steps > 3 * n + 50 * free:
            break
        size = min(100 + n // 60 + free // 2, n // 2, MAX_BLOCK)
        worst = np.union1d(_least(-rising, size // 4), _least(falling, size // 4))
        last = np.setdiff1d(block, worst, assume_unique=True)
        block = np.append(worst, last[np.argsort(~is_free[last], kind="stable")])[:size]
    beta0 = (rising.max() + falling.min()) / 2
    return Point(signed, residual - beta0, np.array([beta0]))


def _some(rows: Indices) -> Indices:
    return rows[:: 1 + len(rows) // 64]


def _least(values: Floats, count: int) -> Indices:
    return np.argpartition(values, count)[:count]


@compiled
def _pair_steps(
    K: Floats, residual: Floats, low: Floats, high: Floats, signed: Floats, goal: float
) -> int:
    """Improve `signed` until the rows agree on beta0 to within `goal`, and count the steps.

    Row i has the largest residual of those that can rise, and row j gains most by falling for it.
    """
    m = len(signed)
    diagonal = np.empty(m)
    for t in range(m):
        diagonal[t] = K[t, t] * (1 + 1e-12) + 1e-300  # two rows may be the same, or both 0
    for step in range(20 * m):
        i, top = 0, -np.inf
        for t in range(m):
            if (residual[t] if signed[t] < high[t] else -np.inf) > top:
                i, top = t, residual[t]
        j, best, spread = 0, 0.0, 0.0
        for t in range(m):
            lead = max(top - residual[t], 0.0) if signed[t] > low[t] else 0.0
            spread = max(spread, lead)
            gain = lead * lead / abs(diagonal[i] + diagonal[t] - 2 * K[i, t])
            if gain > best:
                j, best = t, gain
        if spread <= goal or not best:
            return step
        room_i, room_j = high[i] - signed[i], signed[j] - low[j]
        move = min(best / (top - residual[j]), room_i, room_j)
        signed[i] = high[i] if move == room_i else signed[i] + move
        signed[j] = low[j] if move == room_j else signed[j] - move
        for t in range(m):
            residual[t] -= move * (K[i, t] - K[j, t])
    return 20 * m
