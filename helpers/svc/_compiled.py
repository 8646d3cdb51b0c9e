"""Loops that NumPy cannot express, compiled by Numba when a fit first needs them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from helpers._core.checks import Floats

Unsigned = NDArray[np.unsignedinteger]  # indices that need no test for counting from the end
# Sparse rows: where each starts and the last ends, then the entries' columns and their values.
Entries = tuple[Unsigned, Unsigned, Floats]
P = ParamSpec("P")
R = TypeVar("R")


def compiled(loop: Callable[P, R]) -> Callable[P, R]:
    """`loop` as machine code, which is kept on disk. No index is checked, and Ctrl-C must wait."""

    @cache
    def build() -> Callable[P, R]:
        import numba  # a third of a second, which most fits are spared

        jitted = numba.njit(nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})(loop)
        with suppress(RuntimeError):  # where no folder is writable, each process compiles anew
            jitted.enable_caching()
        return jitted

    @wraps(loop)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        return build()(*args, **kwargs)

    return run
