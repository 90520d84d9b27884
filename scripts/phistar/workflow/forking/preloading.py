"""What the server of jobs imports, and does once so that no job has to."""

import ast
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
    from phistar.figures import new_figure, save_figure
    from phistar.results import Origin

    def draw() -> Any:
        figure, axes = new_figure("")
        axes.set(xticks=[0], yticks=[], xlabel=r"a $\phi_{\rm a}^{-1}$")
        return figure

    with TemporaryDirectory() as folder:
        save_figure([f"{folder}/a.png", f"{folder}/a.pdf"], Origin("a"), draw)


def _start_numba() -> None:
    """Numba registers all that it can compile on first use, even to load a cached kernel."""
    import numba

    numba.njit("void()")(lambda: None)
