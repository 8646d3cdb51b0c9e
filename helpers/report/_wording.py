"""What a MarginReport says, as paragraphs and tables with fixed digits."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from helpers._core.checks import Floats
from helpers._core.printing import (
    ALLOWANCE,
    about,
    counted,
    digits,
    exact,
    outwards,
    percent,
    shortened,
)
from helpers.report import _error_wording as words
from helpers.report._findings import Findings, tied_with
from helpers.report._tables import Block, Table

PERCENTILES = {"least": 0, "5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95, "largest": 100}
SHOWN = 15  # thresholds kept at each end of a long table


def describe(report: Findings, held_out_control: str = "held_out=True") -> list[Block]:
    """The whole report, in reading order: what to act on first, and then the bounds."""
    return [
        words.headline(report),
        *words.warnings(report),
        words.scope(report, held_out_control),
        *words.class_table(report),
        *_worst_rows(report),
        *_distribution(report),
        *_bounds(report),
    ]


def _worst_rows(report: Findings) -> Iterator[Block]:
    if not (count := report.worst_rows.size):
        return
    margin, worst = margin_format(report.margins), report.margins[:count]
    named = {"label": report.worst_labels, "predicted": report.worst_predicted}
    columns = {name: list(map(shortened, cells)) for name, cells in named.items() if cells}
    shares = np.maximum(report.worst_shares, math.ulp(0))  # even one that underflows is not 0
    places = report.worst_index or report.worst_rows.tolist()
    yield Table.of_columns(
        "The worst rows",
        {
            report.index_name if report.worst_index else "row\n(from 0)": [*map(shortened, places)],
            **columns,
            "margin": list(map(margin, worst)),
            "share of\nthe loss": list(map(percent, shares)),
        },
    )
    if (listed := tied_with(worst, worst[-1])) < report.worst_ties:
        yield (
            f"{report.worst_ties:,} rows are tied at the margin {margin(worst[-1])}. The table has "
            f"only {listed:,} of them, and the rest are just as bad."
        )
    elif any(tied_with(worst, value) > 1 for value in worst):
        yield "Some of these rows are tied, and the order within a tie means nothing."


def _distribution(report: Findings) -> Iterator[Block]:
    margins, margin = report.margins, margin_format(report.margins)
    yield Table(
        "Distribution of the margins",
        ["rank", *PERCENTILES],
        [["margin", *(margin(percentile(margins, level)) for level in PERCENTILES.values())]],
    )
    loss = about(report.loss)
    if not 1e-300 < report.loss < math.inf:
        loss = f"exp({about(report.log_exp_loss)})"
    score = f"The score is {report.score}. " if report.score else ""
    half = counted(report.rows_with_half_the_loss, "row")
    yield (
        f"{score}The exponential loss is {loss} at scale {about(report.scale)}. It takes the worst "
        f"{half} of {margins.size:,} to make up half of it."
    )


def _bounds(report: Findings) -> Iterator[Block]:
    margin = margin_format(report.margins)

    def near(value: float) -> str:
        return about(value, margin(value))

    ceiling = (
        f"the given ceiling, {exact(report.ceiling)}"
        if report.ceiling_given
        else f"the largest margin, {near(report.ceiling)}, as its ceiling, since none was given"
    )
    yield _bounds_table(report)
    yield (
        "The bounds show what a loss alone could tell you about these rows. The sharper bound uses "
        f"{ceiling}. The best-scale bound is the sharper bound at the scale shown (0 and ∞ are "
        "limits). The hinge uses its best knee."
    )
    yield (
        "A bound of 1 is vacuous. The basic and sharper bounds are vacuous from a threshold of "
        f"{near(report.vacuity_threshold)} on, and the other two from the mean margin, "
        f"{near(report.mean)}."
    )
    if (allowance := report.sampling_allowance) is not None:
        yield (
            f"The uniform band is these rows' share plus {_round_up(allowance)}. With "
            f"{report.confidence:.0%} confidence the population's share is within it at all "
            "thresholds at once, so it covers one that you choose afterwards (one-sided "
            "Dvoretzky-Kiefer-Wolfowitz-Massart inequality). For the error rate alone, use the "
            "exact limit above."
        )


def _bounds_table(report: Findings) -> Table:
    count = report.thresholds.size
    shown = np.arange(count) if count <= 2 * SHOWN + 1 else np.r_[:SHOWN, count - SHOWN : count]
    columns = {
        "threshold": _thresholds(report.thresholds[shown]),
        "rows": [f"{rows:,}" for rows in report.counts[shown]],
        "true\nshare": [f"{share:.4f}" for share in report.share[shown]],
        "basic\nbound": _rounded_up(report.basic.value[shown]),
        "sharper\nbound": _rounded_up(report.sharper.value[shown]),
        "best-\nscale\nbound": _rounded_up(report.best_scale.value[shown]),
        "at\nscale": [digits(scale, 3) for scale in report.best_scale.scale[shown]],
        "hinge\nbound": _rounded_up(report.hinge.value[shown]),
    }
    if (limit := report.population_limit) is not None:
        columns[f"{report.confidence:.0%}\nuniform\nband"] = _rounded_up(limit[shown])
    rows = list(zip(*columns.values(), strict=True))
    if len(rows) < count:
        rows.insert(SHOWN, ("...",) * len(columns))
    return Table("Margins at or below each threshold, with bounds rounded up", list(columns), rows)


def percentile(rising: Floats, level: int) -> float:
    """The least margin with at least this percentage of the rows at or below it."""
    return float(rising[max(-(-rising.size * level // 100) - 1, 0)])


def margin_format(*samples: Floats) -> Callable[[float], str]:
    """One format for sorted margins, chosen by the largest, so that rounding noise prints as 0."""
    size = max(max(-rising[0], rising[-1]) for rising in samples)
    if size == 0 or 0.01 <= size < 1000:
        return "{:z.4f}".format
    return lambda margin: digits(margin, 3) if abs(margin) > 1e-13 * min(size, 1) else "0"


def _thresholds(thresholds: Floats) -> list[str]:
    for places in range(5):  # the same number of decimals throughout, where that is exact
        texts = [f"{t:z.{places}f}" for t in thresholds]
        is_exact = list(map(float, texts)) == thresholds.tolist()
        if is_exact and max(map(len, texts)) < 10 and np.isfinite(thresholds).all():
            return texts
    return list(map(exact, thresholds))


def _round_up(bound: float) -> str:
    return f"{outwards(bound, 4, 1, ALLOWANCE):.4f}"


def _rounded_up(bounds: Floats) -> list[str]:
    return ["1" if bound >= 1 else _round_up(bound) for bound in bounds]
