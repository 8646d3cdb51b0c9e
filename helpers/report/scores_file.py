"""Reads a CSV of labels and scores, for the site's audit form and the command line."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from helpers._core.checks import Floats
from helpers._core.tables import read_table
from helpers.margins import signed_margins
from helpers.report._named_margins import Origin, with_origin
from helpers.report._numbers import is_number, read_number, read_numbers
from helpers.report.auditing import MarginReport, audit

SAMPLE_ROWS = 200  # enough to tell what a column holds
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "<na>")
# The positive label is known only for these, with the negative one first.
CONVENTIONS = (("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("negative", "positive"))
_LABELS = re.compile(r"label|class|target|true|truth|actual|outcome|^y$|^y_test$")
_SCORES = re.compile(r"score|prob|decision|logit|^p$")
_PREDICTED = re.compile(r"pred|hat")
_INDEX = re.compile(r"^(unnamed.*|index|row|id|.*[ _]id)?$")


@contextmanager
def _without_collection() -> Iterator[None]:
    """Searching a million new rows for cycles, over and over, takes longer than reading them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True)
class Choices:
    """How to read a file. None stands for a choice that has not been made."""

    labels: int | None = None  # a column, counted from 0
    scores: int | None = None
    positive: str | None = None  # the label that a high score stands for
    probabilities: bool | None = None


@dataclass(frozen=True, eq=False)
class ScoresFile:
    """A table's columns as text, with each row's line in the file.

    Examples
    --------
    >>> file = ScoresFile.read("label;score\\nyes;0,5\\nNo;-1,5\\n")
    >>> choices = file.complete(Choices())
    >>> choices
    Choices(labels=0, scores=1, positive='yes', probabilities=False)
    >>> file.margins(choices)
    array([0.5, 1.5])
    """

    header: Sequence[str] | None
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]

    @classmethod
    @_without_collection()
    def read(cls, text: str) -> Self:
        """The table in `text`, or a ValueError that says what is wrong with it."""
        rows = read_table(text).rows
        header = None
        if len(rows) > 1 and _is_header(rows[0].cells, rows[1].cells):
            header = [cell.strip() for cell in rows.pop(0).cells]
        if not rows or not any(map(is_number, rows[0].cells + rows[-1].cells)):
            raise ValueError("No rows of labels and scores were found. Is this a CSV file?")
        columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
        while not "".join(columns[-1]).strip():
            columns.pop()
        if len(columns) < 2:
            raise ValueError("There is only one column. Give one of labels and one of scores.")
        # R leaves out the heading of its row names.
        if header and len(header) == len(columns) - 1 and _are_row_names(columns):
            header.insert(0, "")
        width = len(header or rows[0].cells)
        for row in rows if len(columns) > width else ():
            if "".join(row.cells[width:]).strip():
                raise ValueError(
                    f"Line {row.line} has more cells than the first row. A number with a comma "
                    "needs quotation marks, or semicolons between the cells."
                )
        return cls(header, columns, [row.line for row in rows])

    @cached_property
    def names(self) -> list[str]:
        """A name for each column."""
        header = self.header or [""] * len(self.columns)
        return [f"{header[k]:.60}" or f"column {k + 1}" for k in range(len(self.columns))]

    def classes(self, column: int) -> list[str]:
        """The labels in a column, in the order in which they first occur."""
        return list(dict.fromkeys(map(_label, dict.fromkeys(self.columns[column]))))

    def complete(self, choices: Choices) -> Choices:
        """Make each remaining choice that the file leaves in no doubt."""
        if choices.labels is None:
            choices = replace(choices, labels=self._find_labels(choices.scores))
        if choices.scores is None:
            choices = replace(choices, scores=self._find_scores(choices.labels))
        if choices.positive is None and choices.labels is not None:
            choices = replace(choices, positive=self._find_positive(choices.labels, choices.scores))
        if choices.probabilities is None and choices.scores is not None:
            choices = replace(choices, probabilities=self._are_probabilities(choices.scores))
        return choices

    def margins(self, choices: Choices) -> Floats:
        """The signed margins, which know their labels and their lines in the file.

        A ValueError names the fault, or the choice still to make.
        """
        if choices.labels is None or choices.scores is None or choices.labels == choices.scores:
            raise ValueError("Choose the column of true labels, and another of scores.")
        scores = read_numbers(self.columns[choices.scores], self.lines)
        labels, is_positive = self._read_labels(choices.labels, choices.positive)
        if choices.probabilities is None:
            raise ValueError(
                f"The scores run from {scores.min():g} to {scores.max():g}. Say whether they are "
                "probabilities, from 0 to 1, or signed scores, whose boundary is at 0."
            )
        if choices.probabilities and (outside := (scores < 0) | (scores > 1)).any():
            k = int(outside.argmax())
            raise ValueError(f"Line {self.lines[k]}: {scores[k]:g} is no probability, from 0 to 1.")
        margins = signed_margins(is_positive, scores, probabilities=choices.probabilities)
        origin = Origin(labels=labels, index=np.array(self.lines), index_name="line")
        return with_origin(margins, origin)

    def audit(self, choices: Choices, **options: Any) -> MarginReport:
        """The audit of `margins`, by class, with each row named by its line in the file."""
        return audit(self.margins(choices), **options)

    def _read_labels(self, column: int, positive: str | None) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's label in its one spelling, and whether that is the positive one."""
        cells = self.columns[column]
        labels: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            labels[cell] = _label(cell)
            if labels[cell] in MISSING:
                line = self.lines[cells.index(cell)]
                raise ValueError(f"Line {line} has no label. Fill it in, or remove the row.")
            if len(classes := dict.fromkeys(labels.values())) > 2:
                first, second, third = (f"“{label:.40}”" for label in classes)
                raise ValueError(
                    f"Line {self.lines[cells.index(cell)]} has a third label, {third}, after "
                    f"{first} and {second}. Margins need two classes."
                )
        if positive is None or (len(classes) == 2 and _label(positive) not in classes):
            named = " or ".join(f"“{label:.40}”" for label in classes)
            raise ValueError(f"Say which label a high score stands for: {named}.")
        spelt = np.array([labels[cell] for cell in cells], object)
        return spelt, spelt == _label(positive)

    def _are_probabilities(self, column: int) -> bool | None:
        if re.search("(?<!log)(?<!log.)prob", self._heading(column)):
            return True
        try:
            scores = read_numbers(self.columns[column], self.lines)
        except ValueError:
            return None  # `margins` gives the reason
        # Scores with one sign, such as percentages or log probabilities, have no boundary at 0.
        return False if scores.min() < 0 < scores.max() else None

    def _heading(self, column: int) -> str:
        return self.header[column].casefold() if self.header else f"{column}"

    def _find_labels(self, scores: int | None) -> int | None:
        others = [k for k in self._data_columns() if k != scores]
        true = [k for k in others if not _PREDICTED.search(self._heading(k))]
        named = [k for k in true if _LABELS.search(h := self._heading(k)) and not _SCORES.search(h)]
        few = [k for k in true if len(set(map(_label, self._sample(k)))) <= 2]
        return _only([k for k in named if k in few], named, few)

    def _find_scores(self, labels: int | None) -> int | None:
        others = [k for k in self._data_columns() if k != labels]
        numeric = [k for k in others if np.mean([*map(is_number, self._sample(k))]) > 0.5]
        return _only([k for k in numeric if _SCORES.search(self._heading(k))], numeric)

    def _find_positive(self, labels: int, scores: int | None) -> str | None:
        classes = set(self.classes(labels)) - set(MISSING)
        pair = next((pair for pair in CONVENTIONS if classes <= set(pair)), None)
        # A column such as prob_0 or P(no) may be the score of the negative class.
        words = re.findall(r"[a-z]+|-?\d+", "" if scores is None else self._heading(scores))
        if pair is None or (len(words) > 1 and {pair[0], "neg", "negative"} & set(words)):
            return None
        return pair[1]

    def _data_columns(self) -> list[int]:
        filled = (k for k in range(len(self.columns)) if "".join(self._sample(k)).strip())
        return [k for k in filled if not _INDEX.match(self._heading(k))]

    def _sample(self, column: int) -> Sequence[str]:
        return self.columns[column][:: 1 + len(self.lines) // SAMPLE_ROWS]


def _only(*candidates: list[int]) -> int | None:
    """The one column in the first list that has any, or None if that list has several."""
    columns = next(filter(None, candidates), [])
    return columns[0] if len(columns) == 1 else None


def _label(cell: str) -> str:
    """One spelling for a label, so that "Spam " is "spam", and "+1.0" is "1"."""
    numbers = (read_number(cell, mark) for mark in ".,")
    return next((f"{n:z.15g}" for n in numbers if n == n), cell.strip().casefold())


def _is_header(first: Sequence[str], second: Sequence[str]) -> bool:
    """True if words stand above a number, or the row is what pandas writes for unnamed columns."""
    words = [not is_number(cell) and _label(cell) not in MISSING for cell in first]
    return (
        any(word and is_number(below) for word, below in zip(words, second, strict=False))
        or not any(map(is_number, first))
        or list(first) == ["", *map(str, range(len(first) - 1))]
    )


def _are_row_names(columns: Sequence[Sequence[str]]) -> bool:
    """True if the first column's cells all differ, as labels would not, and no row is short."""
    return len(set(columns[0])) == len(columns[0]) > 2 and all(columns[-1])
