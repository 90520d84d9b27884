"""Axes as a result draws on them: over what they hold, in the user's style."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from phistar.arrays import Floats
from phistar.figures import plain
from phistar.survey.scale import Scale

POINTS = {"linestyle": "none", "marker": "o", "markersize": 4, "elinewidth": 0.8}
DOTS = {"linestyle": "none", "marker": ".", "markersize": 2, "markeredgewidth": 0}
# An error bar on a logarithmic axis spans at most this many e-folds each way.
LONGEST_BAR = 5


@dataclass(frozen=True)
class Canvas:
    """The `axes`, the user's `style`, and what follows the name of each thing in the legend."""

    axes: Any
    style: dict[str, Any]
    suffix: str = ""

    def options(self, label: str, **defaults: Any) -> dict[str, Any]:
        """The `defaults` and a `label`, under the user's style."""
        own = normalize_kwargs(self.style, Line2D)
        return defaults | {"label": plain(label) + self.suffix} | own

    def line(self, x: Floats, y: Floats, label: str, **defaults: Any) -> Any:
        """Draw a curve, and return it."""
        return self.axes.plot(x, y, **self.options(label, **defaults))[0]

    def points(self, x: Floats, y: Floats, error: Any, label: str, **defaults: Any) -> Any:
        """Draw points with error bars, and return their line."""
        return self.axes.errorbar(x, y, error, **self.options(label, **POINTS | defaults))[0]

    def log_points(self, x: Floats, y: Floats, error: Floats, label: str) -> None:
        """Draw the positive points on a logarithmic axis, with bars of a factor exp(σ/y)."""
        x, y, error = (each[y > 0] for each in (x, y, error))
        factor = np.exp(np.minimum(error / y, LONGEST_BAR))
        self.points(x, y, [y - y / factor, y * factor - y], label)
        self.axes.set_yscale("log")

    def log_x(self) -> None:
        """Make the x axis logarithmic, with plain numbers that stay apart over a short range."""
        self.axes.set_xscale("log")
        low, high = self.axes.get_xlim()
        self.axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        self.axes.xaxis.set_major_formatter("{x:g}")
        self.axes.xaxis.set_minor_formatter("")

    def label(self, x: str, y: str) -> None:
        """Label each axis that has no label."""
        self.axes.set(xlabel=self.axes.get_xlabel() or x, ylabel=self.axes.get_ylabel() or y)

    def frame_phi(self, scale: Scale) -> None:
        """Make these the axes of a luminosity function, with the bright end on the right."""
        self.label(scale.label, scale.density_label)
        self.axes.set_yscale("log")
        self.axes.xaxis.set_inverted(scale.is_magnitude)


@singledispatch
def draw(result: object, canvas: Canvas) -> None:
    """Draw a `result`. Any keyword that a result has beyond a line's is taken from the style."""
    raise NotImplementedError(f"{type(result).__name__} registers no plot")
