"""What the server of jobs imports, and does once so that no job has to."""

import ast
import io
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

# What nearly every run starts with. These load while Snakemake plans.
FIRST = (
    "snakemake.iocontainers",
    "snakemake.logging",
    "phistar.workflow.outputs",
    "phistar.survey.cuts",
    "astropy.io.fits",
    "scipy.optimize",
    "phistar.figures",
)


def wanted_by(script: Path) -> list[str]:
    """The modules that a rule's script imports from."""
    statements = ast.parse(script.read_bytes()).body
    return [each.module for each in statements if isinstance(each, ast.ImportFrom) and each.module]


def preload(name: str) -> None:
    """Import a module, and warm up any library that came with it.

    A failure is left for the job that needs the module, which meets it again and reports it.
    """
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        import_module(name)
        for library in [each for each in _WARM_UPS if each in sys.modules]:
            _WARM_UPS.pop(library)()


def _draw_once() -> None:
    """Load matplotlib's writers, fonts and grammar of mathematics."""
    from matplotlib import style
    from matplotlib.figure import Figure

    from phistar.figures import STYLE

    with style.context(STYLE, after_reset=True):
        figure = Figure(figsize=(1, 1))
        figure.text(0, 0, r"a $\phi_1$")
        for kind in ("png", "pdf"):
            figure.savefig(io.BytesIO(), format=kind)


def _start_numba() -> None:
    """Numba registers all that it can compile on first use, even to load a cached kernel."""
    import numba

    numba.njit("void()")(lambda: None)


_WARM_UPS: dict[str, Callable[[], None]] = {"phistar.figures": _draw_once, "numba": _start_numba}
