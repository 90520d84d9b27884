"""What the server of jobs imports, and does once so that no job has to."""

import ast
import io
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

type Step = str | Callable[[], None]
"""A module to import, or a function to call. A job that comes during a step waits for its end."""

# What nearly every run starts with. These load while Snakemake plans.
FIRST = (
    *("snakemake.iocontainers", "phistar.workflow.outputs", "phistar.survey.cuts"),
    *("astropy.units", "astropy.io.fits", "scipy.special", "scipy.linalg", "scipy.optimize"),
)


def steps_for(scripts: Iterable[Path]) -> list[Step]:
    """What to load for some rules' scripts, in their order.

    Numba comes last: the first job to need it loads it on one core, while matplotlib loads here.
    """
    statements = (each for script in scripts for each in ast.parse(script.read_bytes()).body)
    modules = [each.module for each in statements if isinstance(each, ast.ImportFrom)]
    drawing: list[Step] = ["matplotlib", "matplotlib.text", "matplotlib.figure", _draw_once]
    return [
        *(drawing if any("figure" in str(module) for module in modules) else ()),
        *filter(None, modules),
        *("numba", _start_numba),
    ]


def take(step: Step) -> None:
    """Take a step. A failure is left to the job that needs it, which then reports it."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        import_module(step) if isinstance(step, str) else step()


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
