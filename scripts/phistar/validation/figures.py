"""The figure of a validation: each mock's estimate, in units of its own error."""

import numpy as np
from matplotlib.figure import Figure

from phistar.figures import BLUE, GREY, PAGE, VERMILION, new_figure, plain
from phistar.validation.run_mocks import Validation


def recovery_figure(validation: Validation) -> Figure:
    """Plot each parameter's (estimate − input) / error in each mock, its mean and its coverage."""
    pulls = {path: each[np.isfinite(each)] for path, each in validation.pulls.items()}
    pulls = {path: each for path, each in pulls.items() if len(each) > 1}
    figure, axes = new_figure(
        f"Estimates from {validation.mocks} simulated mocks, less the input and over the quoted "
        "error. With no bias and right errors, 68% lie in the band. The numbers at the right are "
        f"the fractions that do.{validation.untested}",
        size=(PAGE, 1.2 + 0.2 * len(pulls)),
    )
    places = np.arange(len(pulls))
    axes.axvspan(-1, 1, color=GREY, alpha=0.15, linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.8)
    for place, each in enumerate(pulls.values()):
        offsets = np.linspace(-0.25, 0.25, len(each))
        label = None if place else "One mock"
        axes.plot(each, place + offsets, ".", color=BLUE, alpha=0.5, label=label)
    axes.errorbar(
        [each.mean() for each in pulls.values()],
        places,
        xerr=[each.std(ddof=1) / np.sqrt(len(each)) for each in pulls.values()],
        fmt="D",
        color=VERMILION,
        label="Mean and its standard error",
    )
    widest = 1.05 * max([3, *(np.abs(each).max() for each in pulls.values())])
    names = [plain(path.removeprefix("populations.")) for path in pulls]
    axes.set_yticks(places, names, fontsize="small")
    axes.set(xlim=(-widest, widest), ylim=(len(pulls) - 0.4, -0.6))
    axes.set_xlabel("(estimate − input) / quoted error")
    coverage = [f"{validation.recoveries[path].coverage:.0%}" for path in pulls]
    axes.secondary_yaxis("right").set_yticks(places, coverage, fontsize="small")
    figure.legend(loc="outside lower center", ncols=2)
    return figure
