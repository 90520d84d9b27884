"""Array types, conversion of inputs to plain arrays, and compilation of inner loops."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

_WAITING: dict[str, list[tuple[Callable[..., Any], dict[str, Any]]]] = {}
_COMPILING = Lock()


def floats(values: ArrayLike, unit: Any = None) -> Floats:
    """`values` as a float64 array, with NaN where masked.

    An astropy unit that they carry is converted to `unit` if the two are equivalent, and is
    otherwise dropped.
    """
    own = getattr(values, "unit", None)
    array = np.asarray(np.ma.asarray(values, dtype=np.float64).filled(np.nan))
    return array * own.to(unit) if own and unit and own.is_equivalent(unit) else array


def as_indices(chosen: ArrayLike) -> Integers:
    """Flags or indices, as indices, which pick from a long array several times faster."""
    array = np.asarray(chosen)
    return np.flatnonzero(array) if array.dtype == bool else array


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """A decorator that compiles with Numba: cached, free of the GIL, and with NumPy's division.

    `options` go to `numba.njit`. Numba is slow to import, so that waits until one of a module's
    kernels is called. Its cache notices edits to a kernel's own file only, so a kernel uses nothing
    from another file.
    """

    def defer(function: Function) -> Function:
        names, waiting = function.__globals__, _WAITING.setdefault(function.__module__, [])
        waiting.append((function, {"cache": True, "nogil": True, "error_model": "numpy"} | options))

        @wraps(function)
        def call(*arguments: Any) -> Any:
            import numba

            with _COMPILING:
                while waiting:  # all at once, since they call one another
                    each, settings = waiting.pop()
                    names[each.__name__] = numba.njit(**settings)(each)
            return names[function.__name__](*arguments)

        return cast("Function", call)

    return defer
