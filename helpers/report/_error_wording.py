"""An audit's findings about errors, in plain words."""

from collections.abc import Iterator, Sequence

from helpers._core.printing import counted, outwards, percent, shortened
from helpers.report._binomial import binomial_limit
from helpers.report._errors import ClassErrors, Errors
from helpers.report._tables import Alert, Block, Table

MAX_CLASSES = 30  # in a table
MAX_NAMED = 5  # in a sentence


def headline(found: Errors) -> str:
    """The errors, beside those of a guess."""
    n = found.margins.size
    kind = "out-of-fold " if found.out_of_fold else "held-out " if found.confidence else ""
    opening = f"Audit of {counted(n, f'{kind}margin')}: {errors_of(found.errors, n)}."
    if found.baseline_errors is None:
        return f"{opening} That may hide a class that is never found: pass labels=y to see."
    if not found.baseline_errors:
        return f"{opening} Every row has the label {quoted(found.classes[0])}."
    if found.errors < found.baseline_errors:
        return f"{opening} {baseline(found)}."
    verdict = "worse" if found.errors > found.baseline_errors else "no better"
    return f"{opening} {baseline(found)}, so the model does {verdict}."


def baseline(found: Errors) -> str:
    """What a guess achieves, as a sentence without its full stop."""
    n, largest = found.margins.size, max(found.classes, key=lambda c: c.rows)
    guess = f"the {'larger' if len(found.classes) == 2 else 'largest'} class, {quoted(largest)},"
    if sum(c.rows == largest.rows for c in found.classes) > 1:
        guess = quoted(largest)
    return f"Always guessing {guess} would make {errors_of(n - largest.rows, n)}"


def warnings(found: Errors, model: str = "the model") -> Iterator[Alert]:
    """One for the classes that are never predicted, and one for others that are never found."""
    lost = [c for c in found.classes if c.errors == c.rows]
    for never in (True, False):
        if chosen := [c for c in lost if c.never_predicted == never]:
            verb = "never predicts" if never else "is never right about"
            rows = counted(sum(c.rows for c in chosen), "row")
            yield Alert(f"Warning: {model} {verb} {_named(chosen)}, the label of {rows}.")


def scope(found: Errors, control: str) -> str:
    """What the errors say about new rows. `control` is how a reader declares them held out."""
    if found.out_of_fold:
        return (
            "Each row was scored by a fit that had not seen it, so the least margins are the first "
            "places to look for wrong labels. The fits share rows, so these margins earn no "
            "confidence limit for new data."
        )
    if (limit := found.error_limit) is None:
        return (
            "These figures describe these rows only, not new data. If the rows played no part in "
            f"fitting or choosing the model, declare them held out ({control}) to get a limit "
            "for the population."
        )
    return (
        f"With {found.confidence:.0%} confidence, the error rate in the population is at most "
        f"{percent_up(limit)} (the exact binomial limit). This needs independent rows that played "
        "no part in fitting or choosing the model."
    )


def class_table(found: Errors) -> Iterator[Block]:
    """The errors by class, if there is more than one."""
    classes, title = list(found.classes), "Errors by class"
    if len(classes) < 2:
        return
    if len(classes) > MAX_CLASSES:
        title += f": the {MAX_CLASSES} of {len(classes):,} with the highest error rates"
        classes = sorted(classes, key=lambda c: (-c.errors / c.rows, -c.rows))[:MAX_CLASSES]
    columns = {
        "label": [shortened(c.label) for c in classes],
        "rows": [f"{c.rows:,}" for c in classes],
        "errors": [f"{c.errors:,}" for c in classes],
        "error\nrate": [percent(c.errors / c.rows) for c in classes],
    }
    if found.confidence:
        limits = (binomial_limit(c.errors, c.rows, 1 - found.confidence) for c in classes)
        columns[f"its own\n{found.confidence:.0%} limit"] = list(map(percent_up, limits))
    yield Table.of_columns(title, columns)


def errors_of(errors: int, n: int) -> str:
    return f"{counted(errors, 'error')} ({percent(errors / n)})"


def percent_up(limit: float) -> str:
    return f"{outwards(limit, 4, 1):.2%}"


def quoted(entry: ClassErrors) -> str:
    return f'"{shortened(entry.label)}"'


def _named(classes: Sequence[ClassErrors]) -> str:
    names = list(map(quoted, classes[:MAX_NAMED]))
    if len(classes) > MAX_NAMED:
        names.append(f"{len(classes) - MAX_NAMED:,} more")
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
