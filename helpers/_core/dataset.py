"""Reading the rows and labels of a two-class fit, and the rows that it later scores."""

import numbers
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import Floats, as_margins
from helpers._core.labels import listed, read_labels

# An (n, p) float array or, where a reader was asked to keep one, SciPy's `csr_array`.
Rows: TypeAlias = Any


@dataclass(frozen=True)
class Columns:
    """The features that a model was fitted on: how many, and their names if X had any."""

    count: int
    names: tuple[Hashable, ...] | None = None

    def read(self, X: Any, *, sparse: bool = False) -> Rows:
        """New rows as an (m, count) array. A DataFrame's columns are matched by name."""
        names = _column_names(X)
        if self.names is not None and names is not None and names != self.names:
            _require_same_columns(names, self.names)
            X = X[list(self.names)]
        rows = read_rows(X, sparse=sparse)
        if rows.shape[1] != self.count:
            raise ValueError(
                f"X has {rows.shape[1]} column(s), but the model was fitted on {self.count}. "
                "Pass one row for each point; a single point is written [[x1, x2, ...]]."
            )
        return rows


@dataclass(frozen=True, eq=False)
class Training:
    """Checked training data. `X` may be the caller's own array, so never write to it."""

    X: Rows  # (n, p), finite
    y: Floats  # (n,), -1 for classes[0] and +1 for classes[1]
    classes: NDArray[Any]
    columns: Columns


def read_training(X: ArrayLike, y: ArrayLike, *, sparse: bool = False) -> Training:
    """Check the data of a two-class fit. The label later in sort order becomes +1."""
    rows = read_rows(X, sparse=sparse)
    labels = read_labels(y)
    if rows.shape[0] != len(labels.values):
        raise ValueError(
            f"X has {rows.shape[0]} rows but y has {len(labels.values)} labels. "
            "Give one label for each row."
        )
    if 0 in rows.shape:
        raise ValueError(f"X is empty (shape {rows.shape}). Give at least two rows and a column.")
    try:
        classes = np.sort(labels.classes)
    except TypeError as error:
        raise ValueError(
            "y mixes labels that cannot be sorted, such as text and numbers. Use one kind."
        ) from error
    labels.require_at_most_two()
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {classes.item()!r}. Give rows of two classes.")
    columns = Columns(rows.shape[1], _column_names(X))
    return Training(rows, labels.signs(classes[1:]), classes, columns)


def read_weights(weights: ArrayLike, n: int, name: str = "weights") -> Floats:
    """One finite weight, 0 or more, for each of n rows, in an array of their own."""
    values = np.array(as_margins(weights, name))
    if len(values) != n:
        raise ValueError(f"X has {n} rows but {name} has {len(values)}. Give one for each row.")
    if values.min() < 0:
        raise ValueError(f"{name}[{values.argmin()}] is {values.min()}, but must be 0 or more.")
    if not values.any():
        raise ValueError(f"{name} is zero for every row. Give some rows a positive weight.")
    return values


def is_sparse(X: object) -> bool:
    return hasattr(X, "toarray")


def dense(X: Rows) -> Floats:
    rows: Floats = X.toarray() if is_sparse(X) else X
    return rows


def read_rows(X: Any, *, sparse: bool = False) -> Rows:
    """X as a finite (n, p) float array, not copied if it is one. A 1-D X is one feature.

    With `sparse`, a sparse matrix or a DataFrame of sparse columns stays sparse.
    """
    dtypes = list(X.dtypes) if hasattr(X, "columns") and hasattr(X, "iloc") else []
    if sparse and dtypes and all(getattr(dtype, "fill_value", None) == 0 for dtype in dtypes):
        return _read_sparse(X.sparse.to_coo(), X)
    if is_sparse(X):
        if not sparse:
            raise ValueError("X is a sparse matrix, but must be dense here. Pass X.toarray().")
        return _read_sparse(X, X)
    if dtypes and all(dtype.kind in "biuf" for dtype in dtypes):
        # Left to itself, a DataFrame with a bool or nullable column comes out as slow objects.
        rows = X.to_numpy(dtype=np.float64)
    else:
        rows = _read_table(X)
    with np.errstate(over="ignore", invalid="ignore"):
        suspect = not np.isfinite(rows.sum())  # one pass, and no array of flags
    if suspect and not np.isfinite(rows).all():
        raise _not_finite(X, *np.argwhere(~np.isfinite(rows))[0].tolist())
    return rows


def _read_sparse(matrix: Any, X: Any) -> Rows:
    import scipy

    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"X holds {matrix.dtype} values. Pass real numbers.")
    rows = scipy.sparse.csr_array(matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix)
    if rows.nnz and not 0 <= rows.indices.min() <= rows.indices.max() < rows.shape[1]:
        raise ValueError(f"X has entries outside its {rows.shape[1]} columns. Check its shape=.")
    rows = rows.astype(np.float64, copy=not rows.has_canonical_format)
    rows.sum_duplicates()
    if not np.isfinite(rows.data).all():
        entries, first = rows.tocoo(), np.isfinite(rows.data).argmin()
        raise _not_finite(X, entries.row[first], entries.col[first])
    return rows


def _not_finite(X: Any, row: int, column: int) -> ValueError:
    return ValueError(
        f"X has a NaN or infinite value in row {row}, column {_column_name(X, column)}. "
        "Drop such rows or fill the values in."
    )


def _read_table(X: Any) -> Floats:
    try:
        rows = np.asarray(X)
    except ValueError as error:
        raise ValueError("X has rows of different lengths. Give every row each feature.") from error
    if rows.ndim not in (1, 2):
        raise ValueError(f"X has shape {rows.shape}. Pass a table with one row for each point.")
    if rows.ndim == 1:
        rows = rows[:, None]
    if np.ma.is_masked(X):
        raise ValueError("X has masked values. Drop those rows or fill the values in.")
    if rows.dtype.kind not in "biuf":
        _require_numbers(X, rows)
    return rows.astype(np.float64, copy=False)


def _require_numbers(X: Any, rows: NDArray[Any]) -> None:
    if rows.dtype.kind in "US":  # one string in a list turns its numbers into strings too
        rows = np.asarray(X, dtype=object).reshape(rows.shape)
    if all(map(_is_real, set(map(type, rows.flat)))):
        return
    for (row, column), value in np.ndenumerate(rows):
        if not _is_real(type(value)):
            raise ValueError(
                f"X has {value!r}, which is not a real number, in row {row}, column "
                f"{_column_name(X, column)}. Encode text and dates as numbers (one 0/1 column "
                "for each category), and drop or fill in missing values."
            )


def _is_real(kind: type) -> bool:
    is_decimal = issubclass(kind, numbers.Number) and not issubclass(kind, numbers.Complex)
    return (issubclass(kind, numbers.Real | np.bool_) or is_decimal) and kind is not np.timedelta64


def _require_same_columns(given: tuple[Hashable, ...], fitted: tuple[Hashable, ...]) -> None:
    have, need = Counter(given), Counter(fitted)
    faults = {
        "lacks {}": [name for name in need if name not in have],
        "has {}, which the model was not fitted on": [name for name in have if name not in need],
        "cannot be matched on the repeated {}": [n for n, k in (have | need).items() if k > 1],
    }
    found = [
        fault.format(f"column{'s' * (len(names) > 1)} {listed(names)}")
        for fault, names in faults.items()
        if names
    ]
    if found:
        raise ValueError(f"X {' and '.join(found)}. Pass exactly the columns of the fit.")


def _column_names(X: Any) -> tuple[Hashable, ...] | None:
    return tuple(X.columns) if hasattr(X, "columns") else None


def _column_name(X: Any, column: int) -> str:
    names = _column_names(X)
    return str(column) if names is None else repr(names[column])
