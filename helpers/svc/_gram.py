"""The rows' inner products as `proximal` needs them, which is never all at once."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from helpers._core.checks import Floats
from helpers._core.dataset import Rows
from helpers.svc._compiled import Entries
from helpers.svc._free_rows import MAX_FACTORISED, Times, nystrom, solve_directly, solve_iteratively
from helpers.svc._routines import squared_lengths
from helpers.svc._scatter import Scatter
from helpers.svc.active_set import ROUNDING
from helpers.svc.kernels import Tile, gram_diagonal

Indices = NDArray[np.intp]
# The change in the free rows' signed multipliers, in all scores, and in the plane.
Step = tuple[Floats, Floats, Floats]

TILE = 2**16  # values that stay in the processor's cache
MAX_KEPT = 2**25  # values in the rows of a Gram matrix that are kept from step to step
MAX_BLOCK = 2**26  # values among the free rows that are kept during one step, as float32
DEAR = 12  # with more columns, a kernel value is quicker to keep than to compute again


class KernelGram:
    """A kernel's Gram matrix. The signed multipliers stand for beta, and a plane is just beta0."""

    def __init__(self, tile: Tile, X: Rows) -> None:
        n = X.shape[0]
        self.tile, self.X, self.shape = tile, X, (n, n)
        self._kept = np.empty((0, n))
        self._slots, self._used = np.full(n, -1), 0  # where each row is kept, and how many are
        self._is_dear = X.shape[1] > DEAR
        self._keeps_all = self._is_dear and n * n <= MAX_KEPT
        self._last = np.zeros(n), np.zeros(n)
        self._always_factorised = 400  # up to this many free rows

    @cached_property
    def scale(self) -> float:
        """A typical row's inner product with itself."""
        return float(gram_diagonal(self.tile, self.X[:: 1 + self.shape[0] // 64]).mean()) or 1.0

    def diagonal(self) -> Floats:
        return gram_diagonal(self.tile, self.X)

    def rounding(self, signed: Floats) -> float:
        """About how far off a score can be."""
        return float(ROUNDING * self.scale * np.sqrt(signed @ signed))

    def take(self, rows: Indices) -> "KernelGram":
        return KernelGram(self.tile, self.X[rows])

    def __matmul__(self, beta: Floats) -> Floats:
        """Reuses the last product if `beta` has changed in only a few rows."""
        last, product = self._last
        if 2 * np.count_nonzero(change := beta - last) > np.count_nonzero(beta):
            change, product = beta, np.zeros(len(beta))
        self._last = beta.copy(), product + self.times(change)
        return self._last[1].copy()

    def times(self, beta: Floats, keep: Indices | None = None) -> Floats:
        """The product with `beta`. The rows in `keep` are likely to be wanted again."""
        rows, scores = (beta != 0).nonzero()[0], np.zeros(len(beta))
        if keep is not None:
            self._keep(np.union1d(keep, rows) if self._keeps_all else keep)
        is_kept = self._slots[rows] >= 0
        kept = rows[is_kept]
        if len(kept) > self._used / 3:
            weights = np.zeros(self._used)
            weights[self._slots[kept]] = beta[kept]
            scores += weights @ self._kept[: self._used]
        else:
            for part in _parts(len(kept), 1 + TILE // len(beta)):
                scores += beta[kept[part]] @ self._kept[self._slots[kept[part]]]
        for block, columns, values in self._tiles(rows[~is_kept]):
            scores[columns] += beta[block] @ values
        return scores

    def scores(self, signed: Floats, plane: Floats) -> Floats:
        return np.asarray(self.times(signed) + plane[-1])

    def newton(self, d_signed: Floats, free: Indices, ridge: float, primal: Floats) -> Step:
        """The step of `_free_rows`, when the other rows' multipliers change by `d_signed`."""
        d_scores = self.times(d_signed, keep=free)
        system, m = (ridge, primal - d_scores[free], -d_signed.sum()), len(free)
        is_solved = False
        if m > min(self._always_factorised, MAX_FACTORISED):
            max_steps = m // 20 if m <= MAX_FACTORISED else 500
            times, divide = self._products(free, ridge)
            x, b, is_solved = solve_iteratively(times, divide, *system, max_steps)
        if not is_solved and m <= MAX_FACTORISED:
            self._always_factorised = max(m, self._always_factorised)
            block = np.empty((m, m))
            for part in _parts(m, 128):
                block[part, : part.stop] = self.values(free[part], free[: part.stop])
            x, b = solve_directly(block, *system)
        moved = np.zeros(len(d_signed))
        moved[free] = x
        return x, d_scores + self.times(moved) + b, np.array([b])

    def _tiles(self, rows: Indices) -> Iterator[tuple[Indices, slice, Floats]]:
        for part in _parts(len(rows), 256):
            block = self.X[rows[part]]
            for columns in _parts(self.shape[0], 2 * TILE // block.shape[0]):
                yield rows[part], columns, self.tile(block, self.X[columns])

    def _keep(self, rows: Indices) -> None:
        """Compute and keep as many of these rows as there is room for."""
        if not len(new := rows[self._slots[rows] < 0]):
            return
        n = self.shape[0]
        is_idle = self._slots >= 0
        is_idle[rows] = False
        idle, most = is_idle.nonzero()[0], min(n, MAX_KEPT // n)
        # New memory costs as much as a cheap kernel's values, so there idle rows make way first.
        used = min(self._used + max(len(new) - (0 if self._is_dear else len(idle)), 0), most)
        if used > len(self._kept):  # reserved room takes memory only as it fills
            room = most if self._is_dear else min(8 * used, most)
            old, self._kept = self._kept, np.empty((room, n))
            self._kept[: self._used] = old[: self._used]
        if self._keeps_all and not self._used and 2 * len(new) > n:
            return self._keep_all()
        fresh = np.arange(self._used, used)
        evicted = idle[: len(new) - len(fresh)]
        slots = np.append(fresh, self._slots[evicted])
        new, self._used = new[: len(slots)], self._used + len(fresh)
        self._slots[evicted], self._slots[new] = -1, slots
        for block, columns, values in self._tiles(new):
            self._kept[self._slots[block], columns] = values

    def _keep_all(self) -> None:
        """By symmetry, all the rows cost no more than half of them."""
        n = self._used = self.shape[0]
        self._slots = np.arange(n)
        for rows, columns in combinations_with_replacement(_parts(n, 256), 2):
            values = self.tile(self.X[rows], self.X[columns])
            self._kept[rows, columns], self._kept[columns, rows] = values, values.T

    def values(self, rows: Indices, columns: Indices) -> Floats:
        is_dear = self.X.shape[1] > 16 + 8 * self.shape[0] / len(columns)
        if is_dear and self._slots[rows].min() >= 0:
            return self._kept[self._slots[rows]].take(columns, axis=1)
        return self.tile(self.X[rows], self.X[columns])

    def _products(self, free: Indices, ridge: float) -> tuple[Times, Times]:
        """Multiplying by the free rows' block, and roughly dividing by it plus the ridge."""
        m, parts = len(free), _parts(len(free), 128)
        stride = max(10, m // 500)
        some = self.values(free[::stride], free)
        divide = nystrom(some.T, some[:, ::stride], self.scale, ridge)
        # Each step starts from exact residuals, so seven digits do unless the ridge is tiny.
        precision = np.float32 if ridge > 1e-7 * m * self.scale or m**2 > MAX_BLOCK else np.float64

        def strip(part: slice) -> Floats:
            return self.values(free[part], free[: part.stop]).astype(precision, copy=False)

        kept = [strip(part) for part in parts if part.stop**2 <= 2 * MAX_BLOCK]

        def times(vector: Floats) -> Floats:
            vector, product = vector.astype(precision), np.zeros(m)
            for index, part in enumerate(parts):
                values = kept[index] if index < len(kept) else strip(part)
                product[part] += values @ vector[: part.stop]
                product[: part.start] += vector[part] @ values[:, : part.start]
            return product

        return times, divide


class SparseGram:
    """The inner products of sparse rows. A plane is beta and then beta0."""

    def __init__(self, X: Rows) -> None:
        self.X, self._transposed, self.shape = X, X.T, X.shape
        n, p = X.shape
        # Long rows, such as documents, fill in the factor, and suit conjugate gradients.
        is_narrow = p <= min(MAX_FACTORISED, 2 * n, max(1000, n // 10))
        self.is_factorised = is_narrow or (X.nnz <= 12 * n and p <= 50_000)

    @cached_property
    def scale(self) -> float:
        """The square of a typical entry, or a typical row's squared length if that is below 1."""
        sample = self.X[:: 1 + self.shape[0] // 256]
        if not sample.count_nonzero():
            return 1.0
        entry = np.quantile(sample.data[sample.data != 0] ** 2, 0.25)
        return float(max(entry, min(squared_lengths(sample).mean(), 1.0)))

    def rounding(self, signed: Floats) -> float:
        """None to speak of, since the scores come from beta and not from the multipliers."""
        return 0.0

    def take(self, rows: Indices) -> "SparseGram":
        return SparseGram(self.X[rows])

    def __matmul__(self, beta: Floats) -> Floats:
        return np.asarray(self.X @ beta)

    def scores(self, signed: Floats, plane: Floats) -> Floats:
        return np.asarray(self @ plane[:-1] + plane[-1])

    def newton(self, d_signed: Floats, free: Indices, ridge: float, primal: Floats) -> Step:
        """The step of `_free_rows`, when the other rows' multipliers change by `d_signed`."""
        if self.is_factorised and (divide := self._scatter.solver(free, ridge)):  # eliminate x
            d_signed = d_signed.copy()
            d_signed[free] = primal / ridge
            d_plane = ridge * divide(np.append(self._transposed @ d_signed, d_signed.sum()))
            d_scores = self.scores(d_signed, d_plane)
            return (primal - d_scores[free]) / ridge, d_scores, d_plane
        self.is_factorised = False  # a corner that was too large is not tried again
        rows, d_beta = self.X[free], self._transposed @ d_signed
        columns, diagonal = rows.T, self.lengths[free] + ridge
        system = ridge, primal - rows @ d_beta, -d_signed.sum()
        x, b, _ = solve_iteratively(
            lambda v: rows @ (columns @ v), lambda v: v / diagonal, *system, 20_000
        )
        d_plane = np.append(d_beta + columns @ x, b)
        return x, self.scores(d_signed, d_plane), d_plane

    @cached_property
    def lengths(self) -> Floats:
        return squared_lengths(self.X)

    @cached_property
    def entries(self) -> Entries:
        X = self.X
        return (
            X.indptr.astype(np.uint64),
            X.indices.astype(np.uint32),
            np.ascontiguousarray(X.data),
        )

    @cached_property
    def _scatter(self) -> Scatter:
        return Scatter(self.entries, self.shape[1])


Gram: TypeAlias = KernelGram | SparseGram


def _parts(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
