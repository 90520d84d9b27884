"""How estimates and the samples of a posterior print and tabulate."""

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.counting.bins import AXES
from phistar.notebook.view import (
    View,
    aligned,
    column_view,
    error_columns,
    error_line,
    parameter_view,
    pretty,
    symbol,
    view,
)
from phistar.results import ResultTable
from phistar.rounding import with_error
from phistar.statistics.estimate import Estimate, Labels
from phistar.statistics.sampling import Samples


def centres(axis: str, edges: Floats) -> Floats:
    """The middle of each bin: geometric, as `Window.rp` is, but for even bins of another axis."""
    is_even = axis != "rp" and np.allclose(np.diff(edges, 2), 0, atol=1e-9 * edges[-1])
    mean = (edges[:-1] + edges[1:]) / 2
    return mean if is_even else np.where(edges[:-1] > 0, np.sqrt(edges[:-1] * edges[1:]), mean)


def bin_columns(axis: str, edges: Floats) -> tuple[dict[str, Floats], dict[str, str]]:
    """The middles and ends of the bins of a separation, and the units of those columns."""
    columns = {axis: centres(axis, edges), f"{axis}_min": edges[:-1], f"{axis}_max": edges[1:]}
    return columns, dict.fromkeys(columns, AXES[axis][0] or "")


def by_quantity(estimate: Estimate, labels: Labels) -> dict[str, Estimate]:
    """The part of a binned `estimate` that belongs to each quantity."""
    size = len(estimate.value) // len(labels.units)
    return {
        name: estimate.take(slice(place * size, (place + 1) * size))
        for place, name in enumerate(labels.units)
    }


@view.register
def _estimate(estimate: Estimate) -> View:
    labels, errors = estimate.labels, error_line(estimate)
    if labels is None:
        columns = {"value": estimate.value, **error_columns(estimate, "value_")}
        return column_view(ResultTable("Estimated values", columns), ["value"], errors)
    if labels.bins is None:
        return parameter_view(
            labels.title, labels.units, estimate, errors, simulated=labels.simulated
        )
    columns, units = bin_columns(*labels.bins)
    for name, part in by_quantity(estimate, labels).items():
        own = {name: part.value, **error_columns(part, f"{name}_")}
        columns |= own
        units |= dict.fromkeys(own, labels.units[name])
    table, printed = ResultTable(labels.title, columns, units), [labels.bins[0], *labels.units]
    return column_view(table, printed, errors, simulated=labels.simulated)


def sample_labels(samples: Samples) -> Labels:
    """Those of the `samples`, or else their bare names."""
    return samples.labels or Labels("Posterior", dict.fromkeys(samples.names, ""))


@view.register
def _samples(samples: Samples) -> View:
    labels = sample_labels(samples)
    columns = {name: samples[name] for name in samples.names}
    rows = [
        [symbol(name), with_error(np.median(each), each.std()), pretty(labels.units[name])]
        for name, each in columns.items()
    ]
    remark = f"medians and standard deviations; R̂ ≤ {samples.r_hat.max():.3f}"
    table = ResultTable(labels.title, columns | {"chain": samples.chain}, labels.units)
    title = f"{labels.title}: {len(samples.values):,} samples"
    return View(title, [*aligned(rows), remark], lambda: table, labels.simulated)
