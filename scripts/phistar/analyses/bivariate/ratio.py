"""The distribution of y/x under a pair's model, and medians that assume no model.

There is no Kaplan–Meier median of y/x: its limits follow x, as it does itself, which biases that.
"""

from itertools import pairwise

import numpy as np
from scipy import special

from phistar.analyses.bivariate.fits import PairProblem
from phistar.arrays import Floats
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.measurements import FEWEST_DETECTIONS, Measurements
from phistar.bivariate.nonparametric import kaplan_meier
from phistar.bivariate.psi import BivariateLF
from phistar.results import Measurement, ResultTable, Summary, records_table

RATIO_BINS = 60
# The bins span the ratios within this many σ of the median, at either end of the range of x.
WIDEST_SCORE = 4


def ratio_distribution(
    problem: PairProblem, psi: Bootstrapped[BivariateLF]
) -> tuple[ResultTable, Summary]:
    """The model's distribution of log₁₀(y/x) over the pair's range of x, with bootstrap errors.

    The summary has its median, and half the range that holds 68% of the galaxies.
    """
    low, high = x_range = problem.x_range
    x = np.geomspace(max(10**low, problem.x.value.min()), min(10**high, problem.x.value.max()), 20)
    ends = special.ndtr([[-WIDEST_SCORE], [WIDEST_SCORE]])
    reached = np.log10(psi.best.model.conditional_quantile(x, ends).clip(1e-100, 1e100) / x)
    edges = np.linspace(reached.min(), reached.max(), RATIO_BINS + 1)

    def numbers(each: BivariateLF) -> Floats:
        *below, total = each.ratio_below(x_range, np.append(edges, np.inf))
        fraction = np.array(below) / total
        # Normal scores are nearly linear in the ratio, so few bins place the quantiles well.
        scores = special.ndtri(fraction.clip(1e-12, 1 - 1e-12))
        under, median, over = np.interp([-1, 0, 1], scores, edges)
        return np.append([median, (over - under) / 2], np.diff(fraction) / np.diff(edges))

    found = psi.select(numbers)
    value, error = found.best, found.error(np.asarray)
    table = ResultTable(
        f"The model's distribution of log10(y/x), normalised to 1, for log10 x from {low:.4g} to "
        f"{high:.4g}. It includes the galaxies with limits, and no measurement errors.",
        {"low": edges[:-1], "high": edges[1:], "per_dex": value[2:], "per_dex_error": error[2:]},
        notes={"log_x_range": list(x_range)},
    )
    return table, {
        "log_median": Measurement(float(value[0]), float(error[0])),
        "scatter": Measurement(float(value[1]), float(error[1]), "dex"),
        "log_x_low": Measurement(low),
        "log_x_high": Measurement(high),
    }


def censored_median(data: Measurements, unit: str | None = None) -> dict[str, Measurement]:
    """The Kaplan–Meier median of `data` and its 68% interval; NaN where limits hide them."""
    is_enough = np.count_nonzero(~data.is_limit) >= FEWEST_DETECTIONS
    middle, low, high = kaplan_meier(data).quantile() if is_enough else (np.nan,) * 3
    error = (high - low) / 2
    return {
        "median": Measurement(middle, error if np.isfinite(error) else None, unit),
        "median_low": Measurement(low, unit=unit),
        "median_high": Measurement(high, unit=unit),
    }


def medians_table(problem: PairProblem) -> ResultTable:
    """The Kaplan–Meier medians of x and of y, for the galaxies detected in each bin of x."""
    x, y, edges, records = problem.x, problem.y, problem.x_bins, []
    for low, high in pairwise(edges):
        rows = ~x.is_limit & (x.value >= 10**low) & (x.value < 10**high)
        record = {"log_x_low": low, "log_x_high": high, "count": rows.sum()}
        for name, data in {"x": x.subset(rows), "y": y.subset(rows)}.items():
            found = censored_median(data).items()
            record |= {key.replace("median", name): each.value for key, each in found}
        records.append({key: Measurement(each) for key, each in record.items()})
    return records_table(
        "Kaplan-Meier medians of the sample, with their 68% intervals, for the galaxies detected "
        "in each bin of x. They allow for limits, and not for selection.",
        records,
    )
