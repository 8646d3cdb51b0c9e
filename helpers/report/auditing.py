"""An audit of a classifier's margins: their distribution, their loss and the bounds on it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.checks import (
    Floats,
    as_ceiling,
    as_column,
    as_positive,
    as_sample,
    as_thresholds,
    as_whole,
)
from helpers._core.ticks import round_ticks
from helpers.best_bounds import best_tail_bound, hinge_bound
from helpers.bounds import tail_bound
from helpers.margins import exp_loss, is_error, log_exp_loss
from helpers.report._errors import errors_by_class, read_confidence, read_origin
from helpers.report._findings import Findings, tied_with
from helpers.report._tables import as_html, as_text
from helpers.report._wording import describe

MAX_INTERVALS = 6  # between the thresholds, when the caller names none


@dataclass(frozen=True, eq=False, repr=False)
class MarginReport(Findings):
    """What `audit` found: a table in a notebook, text when printed, a figure by `plots.report`.

    Printed bounds are rounded upwards, so they are still bounds.
    See :doc:`/book/12-your-own-model`.

    Attributes
    ----------
    margins : ndarray of shape (n,)
        The margins in rising order.
    score : str or None
        What `model_margins` took as the model's score, such as "half the log-odds".
    out_of_fold : bool
        Whether they came from `model_margins` with `cv`.
    errors : int
        How many are at or below 0.
    classes : tuple of ClassErrors
        The rows and errors of each label. Empty if the labels are not known.
    scale : float
        The scale lambda of `loss`, `basic` and `sharper`.
    scale_given : bool
        Whether `audit` was given a scale.
    loss : float
        The exponential loss.
    log_exp_loss : float
        Its logarithm, which outlasts an overflow.
    ceiling : float
        The ceiling of `sharper` and `best_scale`: the largest margin, unless `ceiling_given`.
    ceiling_given : bool
        Whether `audit` was given a ceiling.
    thresholds : ndarray of shape (k,)
        Where the shares and bounds are taken.
    counts : ndarray of shape (k,)
        The number of margins at or below each threshold.
    basic : TailBound
        The basic bound at `scale`.
    sharper : TailBound
        The sharper bound at `scale`.
    best_scale : TailBound
        The sharper bound at the best scale for each threshold.
    hinge : HingeBound
        The hinge bound with the best knee.
    vacuity_threshold : float
        From here on `basic` and `sharper` are vacuous. The other two last until `mean`.
    worst_rows : ndarray
        The positions, counted from 0, of the least margins, the least first.
    worst_index : tuple or None
        Those rows' entries in a DataFrame's index, if there is one.
    worst_labels : tuple or None
        Their labels, if known.
    worst_predicted : tuple or None
        Their predictions, if known.
    index_name : str
        The heading of `worst_index`.
    worst_ties : int
        How many rows, listed or not, have the margin of the last one listed.
    worst_shares : ndarray
        The listed rows' shares of the loss.
    rows_with_half_the_loss : int
        The fewest rows that together carry half of the loss.
    confidence : float or None
        0.95, the level of `error_limit` and of `population_limit`, for held-out margins.

    Examples
    --------
    >>> report = audit([1, 1, 0], thresholds=[-0.5, 0])
    >>> report.share.round(4), report.basic.value.round(4)
    (array([0.    , 0.3333]), array([0.3509, 0.5786]))
    """

    def __repr__(self) -> str:
        return as_text(describe(self))

    def _repr_html_(self) -> str:
        return as_html(describe(self))


def report_html(report: MarginReport, held_out_control: str) -> str:
    """The report for a reader who declares rows held out by something other than an argument."""
    return as_html(describe(report, held_out_control))


def audit(
    margins: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    worst: int = 5,
    scale: float | None = None,
    thresholds: ArrayLike | None = None,
    ceiling: float | None = None,
    held_out: bool = False,
) -> MarginReport:
    """Count a classifier's errors, list its worst rows, and give every bound in the book.

    See :doc:`/book/12-your-own-model`.

    Parameters
    ----------
    margins : array_like of shape (n,)
        At least one finite number, as from `model_margins` or `signed_margins`.
    labels : array_like of shape (n,), optional
        The true classes. They add the errors by class and those of always guessing the largest,
        and a warning if a class is never predicted. Margins from `model_margins` bring their own.
    worst : int, default 5
        How many rows to list. They are named by the index of a DataFrame or Series, if any.
    scale : float, default 1
        The scale of the exponential loss. For a `BoostFit`, its own `scale` is the natural one.
    thresholds : float or array_like, optional
        By default, round numbers from 0 to the mean margin, where the last bound turns vacuous.
        If the mean is not positive they run from the least margin to 0.
    ceiling : float, optional
        A number that no margin exceeds, such as 1 for a vote. By default, the largest margin.
    held_out : bool, default False
        Declares that the rows are independent draws from a population and played no part in
        fitting or choosing the model. Only then does the report give 95% confidence limits for
        that population: an exact one for its error rate, and a band for all thresholds at once.

    Returns
    -------
    MarginReport

    Raises
    ------
    ValueError
        If a margin is not finite or is above the ceiling, if the scale is not positive, if there
        is not one label for each margin, or if out-of-fold margins are declared held out.

    Examples
    --------
    >>> from helpers.datasets import TEN
    >>> report = audit(TEN, ceiling=1, thresholds=[0, 0.2])
    >>> report.share, report.sharper.value.round(4), report.hinge.value.round(4)
    (array([0.1, 0.2]), array([0.4612, 0.6466]), array([0.2333, 0.4667]))
    """
    sample, scale_given = as_sample(margins), scale is not None
    scale = as_positive(scale, "scale") if scale_given else 1.0
    origin = read_origin(margins, sample.values.size, labels)
    given, confidence = as_ceiling(ceiling, sample), read_confidence(held_out, origin)
    count = min(as_whole(worst, "worst", 0), sample.values.size)
    top = sample.greatest if given is None else given
    values = sample.values.astype(float, copy=False)
    if sample.greatest > top:  # by rounding alone
        values = np.minimum(values, top)
    rising = np.sort(values)
    least, mean = float(rising[0]), float(rising.mean())
    if thresholds is None:
        t = _default_thresholds(0, mean) if mean > 0 else _default_thresholds(least, 0)
    else:
        t = as_column(as_thresholds(thresholds, "thresholds"), "thresholds")

    log_loss = log_exp_loss(rising, scale)
    worst_shares, rows_with_half_the_loss = _concentration(rising, scale, count)
    last = rising[max(count - 1, 0)]
    candidates = np.flatnonzero(values <= last)
    worst_rows = candidates[values[candidates].argsort(kind="stable")[:count]]
    listed = origin.take(worst_rows)
    return MarginReport(
        margins=rising,
        score=origin.score,
        out_of_fold=origin.out_of_fold,
        confidence=confidence,
        classes=errors_by_class(values, origin),
        errors=int(np.count_nonzero(is_error(rising))),
        scale=scale,
        scale_given=scale_given,
        loss=exp_loss(rising, scale),
        log_exp_loss=log_loss,
        ceiling=top,
        ceiling_given=given is not None,
        thresholds=t,
        counts=rising.searchsorted(t, side="right"),
        basic=tail_bound(rising, t, scale),
        sharper=tail_bound(rising, t, scale, ceiling=top),
        best_scale=best_tail_bound(rising, t, ceiling=top),
        hinge=hinge_bound(rising, t),
        vacuity_threshold=0.0 - log_loss / scale if math.isfinite(log_loss) else least,
        worst_rows=worst_rows,
        worst_shares=worst_shares,
        worst_index=_entries(listed.index),
        worst_labels=_entries(listed.labels),
        worst_predicted=_entries(listed.predicted),
        worst_ties=tied_with(rising, last) if count else 0,
        index_name=origin.index_name,
        rows_with_half_the_loss=rows_with_half_the_loss,
    )


def _entries(column: Any) -> tuple[Any, ...] | None:
    return None if column is None else tuple(column.tolist())


def _concentration(rising: Floats, scale: float, count: int) -> tuple[Floats, int]:
    """The `count` worst rows' shares of the loss, and the fewest rows that carry half of it."""
    terms = rising[0] - rising  # relative to the largest term, so that none overflows
    with np.errstate(over="ignore", under="ignore"):
        terms *= scale
        np.exp(terms, out=terms)
    total = terms.sum()
    larger_half = terms[: terms.size // 2 + 1]
    return terms[:count] / total, int(larger_half.cumsum().searchsorted(total / 2)) + 1


def _default_thresholds(low: float, high: float) -> Floats:
    """Round numbers between two ends, one of which is 0."""
    if high - low < 1e-300:
        return np.zeros(1)
    return np.array([t for t in round_ticks(low, high, MAX_INTERVALS) if low <= t <= high])
