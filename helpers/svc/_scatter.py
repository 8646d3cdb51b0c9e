"""The p + 1 normal equations of some sparse rows, solved by a Cholesky factor that stays sparse.

Their matrix is the sum of (x, 1)(x, 1)'. Eliminating a column subtracts one more such product from
it, of a vector that is as sparse as that column was. So the rare columns go first, and only the
corner that is left of the common ones is written out for LAPACK.
"""

import numpy as np
from numpy.typing import NDArray

from helpers._core.checks import Floats
from helpers.svc._compiled import Entries, Unsigned, compiled
from helpers.svc._free_rows import MAX_FACTORISED, Times, cholesky

MAX_FILL = 2**22  # entries in the sparse part of the factor


class Scatter:
    """A table of sparse vectors: the rows (x, 1), and after them one for each eliminated column."""

    def __init__(self, entries: Entries, p: int) -> None:
        starts, columns, _ = entries
        n, p = self.shape = len(starts) - 1, p
        self._order = np.append(np.argsort(np.bincount(columns, minlength=p)), p)
        self._place = np.argsort(self._order)
        size = len(columns) + n + min((p + 1) ** 2, MAX_FILL)
        self._table = np.zeros(n + p + 1, np.uint64), np.empty(size, np.uint32), np.empty(size)
        _fill(*entries, self._place, *self._table)

    def solver(self, rows: NDArray[np.intp], ridge: float) -> Times | None:
        """Divides by the sum over `rows`, with `ridge` on all of its diagonal but beta0's entry.

        None if the corner is too large.
        """
        (n, p), (starts, columns, values) = self.shape, self._table
        cursors = starts.copy()
        k = _eliminate(*self._table, cursors, rows, n, p, ridge)
        if p + 1 - k > MAX_FACTORISED:
            return None
        corner = np.zeros((p + 1 - k,) * 2)
        _add_products(*self._table, cursors, np.append(rows, n + np.arange(k)), n, k, corner)
        divide = cholesky(corner, np.append(np.full(p - k, ridge), 0) + 1e-14 * corner.diagonal())
        factor = starts[n : n + k + 1], columns, values

        def solve(vector: Floats) -> Floats:
            vector = vector[self._order]
            _substitute(*factor, vector, True)
            vector[k:] = divide(vector[k:])
            _substitute(*factor, vector, False)
            return np.asarray(vector[self._place])

        return solve


@compiled
def _fill(
    indptr: Unsigned,
    indices: Unsigned,
    data: Floats,
    place: NDArray[np.intp],
    starts: Unsigned,
    columns: Unsigned,
    values: Floats,
) -> None:
    """Write the rows into the table, each sorted by the new `place` of its columns."""
    end = 0
    for i in range(len(indptr) - 1):
        start = end
        for e in range(indptr[i], indptr[i + 1]):
            to, column = end, place[indices[e]]
            while to > start and columns[to - 1] > column:
                columns[to], values[to] = columns[to - 1], values[to - 1]
                to -= 1
            columns[to], values[to] = column, data[e]
            end += 1
        columns[end], values[end] = len(place) - 1, 1.0
        starts[i + 1] = end = end + 1


@compiled
def _eliminate(
    starts: Unsigned,
    columns: Unsigned,
    values: Floats,
    cursors: Unsigned,
    rows: NDArray[np.intp],
    n: int,
    p: int,
    ridge: float,
) -> int:
    """Eliminate columns while they are sparse, and say how many. Column k becomes vector n + k.

    Each vector's cursor ends on its first entry in a column that is left.
    """
    # Each vector waits in a chain for the column at its cursor.
    first, behind = np.full(p + 1, -1), np.empty(len(starts), np.int64)
    for i in rows:
        behind[i], first[columns[cursors[i]]] = first[columns[cursors[i]]], i
    column = np.zeros(p + 1)
    for k in range(p):
        i, end = first[k], np.int64(starts[n + k])
        if end + p + 1 > len(values):
            return k
        while i >= 0:
            times = values[cursors[i]] if i < n else -values[cursors[i]]
            for e in range(cursors[i], starts[i + 1]):
                column[columns[e]] += times * values[e]
            i = behind[i]
        root = np.sqrt(abs(column[k]) * (1 + 1e-14) + ridge)
        column[k] = root * root
        for j in range(np.uint64(k), np.uint64(p + 1)):
            if column[j] != 0:
                columns[end], values[end], column[j] = j, column[j] / root, 0.0
                end += 1
        if end - np.int64(starts[n + k]) > 0.3 * (p - k):
            return k
        starts[n + k + 1], cursors[n + k], behind[n + k] = end, starts[n + k], first[k]
        i = n + k
        while i >= 0:
            cursors[i] += np.uint64(1)
            following = behind[i]
            if cursors[i] < starts[i + 1]:
                behind[i], first[columns[cursors[i]]] = first[columns[cursors[i]]], i
            i = following
    return p


@compiled
def _add_products(
    starts: Unsigned,
    columns: Unsigned,
    values: Floats,
    cursors: Unsigned,
    vectors: NDArray[np.intp],
    n: int,
    k: int,
    corner: Floats,
) -> None:
    """Add the rows' products to the lower triangle, and subtract those of the factor's vectors."""
    offset = np.uint64(k)
    for i in vectors:
        for e in range(cursors[i], starts[i + 1]):
            times, line = values[e] if i < n else -values[e], columns[e] - offset
            for f in range(cursors[i], e + np.uint64(1)):
                corner[line, columns[f] - offset] += times * values[f]


@compiled
def _substitute(
    starts: Unsigned, columns: Unsigned, values: Floats, vector: Floats, is_forward: bool
) -> None:
    """Divide by the sparse part of the factor, or else by its transpose."""
    count = len(starts) - 1
    for step in range(count):
        k = step if is_forward else count - 1 - step
        others = range(starts[k] + np.uint64(1), starts[k + 1])
        if not is_forward:
            for e in others:
                vector[k] -= values[e] * vector[columns[e]]
        vector[k] /= values[starts[k]]
        if is_forward:
            for e in others:
                vector[columns[e]] -= values[e] * vector[k]
