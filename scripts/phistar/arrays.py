"""Array types and inputs, and the one way in which hot loops are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def floats(values: ArrayLike, unit: Any = None) -> Floats:
    """A plain array, with NaN where masked. One that carries an astropy unit converts to `unit`."""
    own = getattr(values, "unit", None)
    array = np.asarray(np.ma.asarray(values, dtype=np.float64).filled(np.nan))
    return array * own.to(unit) if own and unit and own.is_equivalent(unit) else array


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """Compile with Numba: cached, free of the GIL, and with NumPy's division.

    Numba's cache notices edits to a kernel's own file only, so a kernel calls no kernel that
    lives in another file.
    """
    import numba

    compiler = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    return cast("Callable[[Function], Function]", compiler)
