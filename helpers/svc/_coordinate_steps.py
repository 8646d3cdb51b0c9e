"""A rough fit to sparse rows, by coordinate descent on the dual, with momentum.

A step changes one multiplier, and costs no more than reading its row. Such steps soon show which
rows lie on the margin, but would take very long to get the last digits. The sum of alpha y is held
near 0 by a penalty on its square, and beta0 is that constraint's multiplier.
"""

from functools import partial

import numpy as np

from helpers._core.checks import Floats
from helpers.svc._compiled import Unsigned, compiled
from helpers.svc._gram import SparseGram
from helpers.svc.proximal import Box, Point, report_error

ROUGH = 1e-4  # how far a margin may be from where its multiplier says it is
CROWDED = 0.03  # if most rows are within about this of the margin, Newton's method is quicker


def sparse_start(gram: SparseGram, y: Floats, box: Box) -> Point:
    """Each round drops the momentum, and takes back any row that was set aside too soon."""
    (n, p), penalty = gram.shape, 0.1 * gram.lengths.mean() + 1e-300
    signed, plane, rows = np.zeros(n), np.zeros(p + 1), np.arange(n)
    crowd = n // 2 if gram.is_factorised else n
    problem = *gram.entries, y, gram.lengths + penalty, penalty, *box
    sweep = partial(_sweeps, *problem, signed, plane, crowd)
    for limit in (100, 140, 200, 280, 400, 560, 800, 1100):
        count = sweep(rows.astype(np.uint32), limit, True)
        sweep(rows.astype(np.uint32), 1 + count // 10, False)  # puts rows exactly on their bounds
        residual = y - gram.scores(signed, plane)
        rising, falling = box.movable(signed, residual)
        errors = np.maximum(rising, -falling)
        error, is_free = errors.max(), box.has_inside(signed)
        report_error(is_free, error)
        rows = (errors >= -error).nonzero()[0]
        if not error > ROUGH or (len(rows) > crowd and errors[errors > 0].mean() < CROWDED):
            break

    # The free rows make up the sum of alpha y, if they have the room.
    total = signed.sum()
    room = signed - box.low if total > 0 else box.high - signed
    if room @ is_free > abs(total):
        room *= is_free
    signed -= total * room / room.sum()
    plane[:-1] = signed @ gram.X
    return Point(signed, y - gram.scores(signed, plane), plane)


@compiled
def _sweeps(
    starts: Unsigned,
    columns: Unsigned,
    values: Floats,
    y: Floats,
    curvatures: Floats,
    penalty: float,
    low: Floats,
    high: Floats,
    signed: Floats,
    plane: Floats,
    crowd: int,
    rows: Unsigned,
    limit: int,
    has_momentum: bool,
) -> int:
    """Improve `signed` and `plane` by at most `limit` sweeps over `rows`, and say how many.

    With momentum, `signed` runs ahead by steps 1 / theta times as long, and the solution trails it
    at signed + theta^2 lag. Rows that rest on a bound far from the margin leave `rows`.
    """
    n, m, p = len(y), len(rows), len(plane) - 1
    lag, lag_beta, total, lag_total = np.zeros(n), np.zeros(p), signed.sum(), 0.0
    order, stays = np.empty(m, np.uint32), np.empty(m, np.bool_)
    random, theta, error, visits = 1, 1.0, np.inf, 0
    for count in range(1, limit + 1):
        # A fixed order converges far more slowly. Runs of neighbours spare the processor's cache.
        run = min(1 + m // 1000, 16)
        runs = (m + run - 1) // run
        for s in range(runs):
            random = (random * 69069 + 1) & 0xFFFFFFFF
            t = random * (s + 1) >> 32
            order[s], order[t] = order[t], s * run

        theta = 2 / (count + 1) if has_momentum else 1.0
        share, lag_rate = theta * theta, (theta - 1) / (theta * theta)
        moved, errors = 0, 0.0
        for first in order[:runs]:
            for place in range(np.uint64(first), np.uint64(min(first + run, m))):
                i = rows[place]
                entries = range(starts[i], starts[i + np.uint32(1)])
                score, lag_score = plane[p] + penalty * total, penalty * lag_total
                for e in entries:
                    score += values[e] * plane[columns[e]]
                    lag_score += values[e] * lag_beta[columns[e]]
                residual = y[i] - score - share * lag_score
                new = min(max(signed[i] + residual / (theta * curvatures[i]), low[i]), high[i])
                change, signed[i] = new - signed[i], new
                stays[place] = change != 0 or abs(residual) < 2 * error
                if change != 0:
                    lag_change = lag_rate * change
                    lag[i] += lag_change
                    total, lag_total = total + change, lag_total + lag_change
                    moved, errors = moved + 1, errors + abs(residual)
                    for e in entries:
                        plane[columns[e]] += change * values[e]
                        lag_beta[columns[e]] += lag_change * values[e]

        visits, error, left = visits + m, errors / (moved + 1), 0
        for s in range(m):
            rows[left] = rows[s]
            left += int(stays[s])
        m = left
        if count % 5 == 0:
            plane[p] += penalty * (total + share * lag_total)
        if visits > 20 * n or error < (CROWDED if m > crowd else ROUGH / 10):
            break

    for i in range(n):
        signed[i] = min(max(signed[i] + share * lag[i], low[i]), high[i])
    for j in range(p):
        plane[j] += share * lag_beta[j]
    plane[p] += penalty * (total + share * lag_total)
    return count
