"""Any result as a plot."""

from typing import Any

import phistar.notebook.bivariate_plots
import phistar.notebook.estimate_plots
import phistar.notebook.luminosity_plots  # noqa: F401 (they register their plots)
from phistar.figures import VERMILION
from phistar.notebook.canvas import Canvas, draw
from phistar.notebook.printing import is_simulated


def plot(result: object, axes: Any, /, **style: Any) -> Any:
    """Draw a `result` on `axes`, or on those of a new figure, and return them."""
    if axes is None:
        from matplotlib import pyplot  # which chooses a backend, as a notebook needs

        axes = pyplot.subplots(layout="constrained")[1]
    simulated = is_simulated(result)
    draw(result, Canvas(axes, style, " (simulated)" * simulated))
    if simulated:
        axes.set_title("SIMULATED", loc="right", color=VERMILION, fontsize="medium")
    if len(axes.get_legend_handles_labels()[1]) > ("label" not in style):
        axes.legend()
    return axes
