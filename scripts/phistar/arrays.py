"""Array types, conversion of inputs to plain arrays, and compilation of inner loops."""

import zlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from threading import Lock
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

# The stand-in for each kernel that is yet to be compiled, with its function and options.
type Waiting = dict[Callable[..., Any], tuple[Callable[..., Any], dict[str, Any]]]
_WAITING: dict[Path, Waiting] = {}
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

    `options` go to `numba.njit`. Numba is slow to import, so that waits until one of a package's
    kernels is called. The cache notices edits within that package only, so a kernel uses nothing
    from another.
    """

    def defer(function: Function) -> Function:
        folder = Path(function.__code__.co_filename).parent

        @wraps(function)
        def call(*arguments: Any) -> Any:
            with _COMPILING:
                if waiting := _WAITING.pop(folder, None):
                    _compile(folder, waiting)
            return function.__globals__[function.__name__](*arguments)

        _WAITING.setdefault(folder, {})[call] = function, options
        return cast("Function", call)

    return defer


def _compile(folder: Path, waiting: Waiting) -> None:
    """Put Numba's functions in place of their stand-ins; all at once, as they call one another."""
    import numba

    # Numba's cache would miss an edit to another file, but it goes by the function's name.
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))
    compiled = {}
    for stand_in, (function, options) in waiting.items():
        function.__qualname__ += f"_{checksum:08x}"
        settings = {"cache": True, "nogil": True, "error_model": "numpy"} | options
        compiled[id(stand_in)] = numba.njit(**settings)(function)
    for function, _ in waiting.values():
        names = function.__globals__
        names |= {name: compiled[id(each)] for name, each in names.items() if id(each) in compiled}
