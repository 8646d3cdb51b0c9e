"""The cost form where the rows have no short, dense features: sparse data, and kernels.

This is the proximal method of multipliers. Write a_i for alpha_i y_i, and r_i for the residual
y_i - f(x_i). The KKT conditions say that, for any ridge > 0,

    a = clip(a + r / ridge),        clipped so that 0 <= alpha <= cost.

Put a fixed `centre` for the a on the right. That rounds off the corner of the hinge, so Newton's
method applies, and each step is a linear system in the rows that are not clipped. Then move the
centre to the answer, lower the ridge, and repeat. The clipping gives exact zeros, and the ridge
keeps the system solvable however many rows lie on the margin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers._core.checks import Floats
from helpers.svc._gram import Gram, Indices
from helpers.svc._progress import report

TOLERANCE = 1e-12  # how far a margin may be from where its multiplier says it is
MAX_STEPS = 2000
PATIENCE = 12  # steps about one centre, after which the ridge is taken to be too small
MANY_ROWS = 1000  # on more, it pays to set aside the rows that are far from the margin


class Point(NamedTuple):
    """Signed multipliers that sum to 0, but may be out of bounds, and the f that they give."""

    signed: Floats
    residual: Floats
    plane: Floats  # beta (which a kernel does not have), then beta0

    def take(self, rows: Indices) -> "Point":
        return Point(self.signed[rows], self.residual[rows], self.plane)


class Box(NamedTuple):
    """The bounds on the signed multipliers."""

    low: Floats
    high: Floats

    def clip(self, signed: Floats) -> Floats:
        return np.asarray(np.minimum(np.maximum(signed, self.low), self.high))

    def take(self, rows: Indices) -> "Box":
        return Box(self.low[rows], self.high[rows])

    def has_inside(self, signed: Floats) -> NDArray[np.bool_]:
        return (signed > self.low) & (signed < self.high)

    def movable(self, signed: Floats, residual: Floats) -> tuple[Floats, Floats]:
        """The residuals of the rows that can rise, else -inf; of those that can fall, else inf."""
        rising = np.where(signed < self.high, residual, -np.inf)
        return rising, np.where(signed > self.low, residual, np.inf)

    def violation(self, point: Point) -> float:
        """The largest residual that its row's multiplier has room to answer."""
        rising, falling = self.movable(point.signed, point.residual)
        return float(max(rising.max(), -falling.min(), 0.0))

    def holds(self, signed: Floats) -> bool:
        outside = np.abs(signed - self.clip(signed)).sum()
        return bool(outside <= TOLERANCE / 10 * np.abs(signed).sum())


def report_error(is_free: NDArray[np.bool_], error: float) -> None:
    free, n = np.count_nonzero(is_free), len(is_free)
    report(f"{free:,} of {n:,} rows near the margin, largest error {error:.0e}")


def descend(
    gram: Gram, box: Box, point: Point, centre: Floats, ridge: float, *, is_new_centre: bool = False
) -> Point:
    """The best point. The centre moves whenever a step goes roughly as planned."""
    n, last_violation, last_steps, steps = len(centre), np.inf, 0, 0
    attainable = max(100 * TOLERANCE, gram.rounding(point.signed))
    for _ in range(MAX_STEPS):
        if is_new_centre and n > MANY_ROWS:
            near, distance = box.has_inside(centre) | (centre != point.signed), abs(point.residual)
            spare = min(100 + int(1.5 * near.sum()), n - 1)
            near |= distance <= max(box.violation(point), np.partition(distance, spare)[spare])
            if n > 2.5 * np.count_nonzero(near):
                point = _descend_on(near.nonzero()[0], gram, box, point, centre, ridge)
                if box.violation(point) <= attainable:
                    break
                centre, is_new_centre = box.clip(point.signed), False

        unclipped = centre + point.residual / ridge
        # A new centre's own free rows are the better guess at the next ones.
        planned = centre if is_new_centre else box.clip(unclipped)
        is_free, step = _newton_step(gram, box, point, planned, unclipped, ridge)
        free, reached = np.count_nonzero(is_free), unclipped + step.residual / ridge
        report_error(is_free, last_violation)
        surprises = np.count_nonzero(box.clip(reached) != np.where(is_free, reached, planned))
        length = _line_search(box, point, step, unclipped, ridge) if surprises else 1.0
        if not (length or is_new_centre):  # only rounding hides this step's descent
            length = 1.0
        point = Point(*(now + length * change for now, change in zip(point, step, strict=True)))
        is_new_centre = False
        steps += 1
        if length < 1:
            if steps % PATIENCE == 0:
                ridge *= 10
            continue

        np.copyto(point.signed, planned, where=~is_free)  # exactly on their bounds
        violation = box.violation(point)
        attainable = max(100 * TOLERANCE, gram.rounding(point.signed))
        is_slow = violation > last_violation / 30
        if violation <= (attainable if is_slow else TOLERANCE) and box.holds(point.signed):
            break
        last_steps += violation <= attainable
        if last_steps > 50 or not np.isfinite(violation):  # the certificate will judge
            break
        if surprises > 0.6 * free:
            continue

        centre, is_new_centre = box.clip(reached if surprises else point.signed), True
        # A small ridge magnifies rounding: near the end it falls only if it must, and then rises.
        if violation <= 100 * TOLERANCE:
            ridge *= 30
        elif violation > attainable and (violation > 1e-7 or is_slow):
            ridge = max(ridge / (2 if surprises > free / 100 else 10), 1e-11 * gram.scale)
        last_violation, steps = violation, 0
    return point


def _newton_step(
    gram: Gram, box: Box, point: Point, planned: Floats, unclipped: Floats, ridge: float
) -> tuple[NDArray[np.bool_], Point]:
    """The free rows, and the step that solves for them with the others as `planned`."""
    is_free = box.has_inside(planned)
    if not is_free.any():  # some row must keep the sum of alpha y at 0
        has_room = planned > box.low if planned.sum() > point.signed.sum() else planned < box.high
        is_free[np.where(has_room, np.abs(planned - unclipped), np.inf).argmin()] = True
    free, d_signed = is_free.nonzero()[0], planned - point.signed
    d_signed[free] = 0.0
    primal = ridge * (unclipped[free] - point.signed[free])
    d_signed[free], d_scores, d_plane = gram.newton(d_signed, free, ridge, primal)
    return is_free, Point(d_signed, -d_scores, d_plane)


def _descend_on(
    rows: Indices, gram: Gram, box: Box, point: Point, centre: Floats, ridge: float
) -> Point:
    """Solve for `rows`, with the other rows' multipliers held where they are."""
    start = point.take(rows)._replace(plane=np.zeros_like(point.plane))
    few = gram.take(rows), box.take(rows), start, centre[rows]
    end = descend(*few, ridge, is_new_centre=True)
    signed = point.signed.copy()
    signed[rows] = end.signed
    residual = point.residual - gram.scores(signed - point.signed, end.plane)
    residual[rows] = end.residual
    return Point(signed, residual, point.plane + end.plane)


def _line_search(box: Box, point: Point, step: Point, unclipped: Floats, ridge: float) -> float:
    """About the share of the step that minimises the objective, which is convex along it."""
    linear, quadratic = point.signed @ step.residual, step.signed @ step.residual

    def slope(length: float) -> float:
        signed = box.clip(unclipped + length / ridge * step.residual)
        return float(signed @ step.residual - linear - length * quadratic)

    short, long, rising = 0.0, 1.0, slope(1.0)
    if rising <= 0 or rising <= -0.3 * (initial := slope(0.0)):
        return 1.0
    if not initial < 0:
        return 0.0
    falling = initial
    for _ in range(30):
        length = short + (long - short) * min(max(falling / (falling - rising), 0.1), 0.9)
        if abs(found := slope(length)) < -0.1 * initial:
            break
        if found > 0:
            long, rising = length, found
        else:
            short, falling = length, found
    return length
