"""Binned luminosity functions and fitted parameters as tables, in the user's measure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from phistar.luminosity.binned import BinnedLF
from phistar.results import Measurement, ResultTable, stacked
from phistar.statistics.estimate import COLUMN_PREFIXES, Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale


def binned_table(
    description: str,
    estimates: Sequence[tuple[Mapping[str, object], BinnedLF]],
    scale: Scale,
    **notes: object,
) -> ResultTable:
    """Tabulate binned luminosity functions in turn, with φ in Mpc⁻³ mag⁻¹ or Mpc⁻³ dex⁻¹.

    Each of the `estimates` comes with the values of the columns that label it. Bins of zero width,
    in which no galaxy could be seen, are left out. `notes` go into the header.
    """
    columns = stacked([_binned_columns(labels, binned, scale) for labels, binned in estimates])
    units = {
        name: scale.unit if name.startswith(scale.name) else scale.density_unit
        for name in columns.keys() - {"count", *estimates[0][0]}
    }
    meaning = (
        "phi_error is the larger of the Poisson and jackknife errors, with cosmic variance "
        "(structure_error) added in quadrature; limits are 1 sigma"
    )
    if not any(binned.estimate.resamples for _, binned in estimates):
        meaning = "phi_error is Poisson's alone; limits are 1 sigma"
    return ResultTable(
        description, columns, units, {**quantity_notes(scale), **notes, "errors": meaning}
    )


def quantity_notes(scale: Scale) -> dict[str, object]:
    """The header entry that names a quantity; empty for the selection band's luminosity."""
    return {"quantity": scale.title} if scale.title else {}


def completeness_limit(sample: Sample, complete: tuple[float, float]) -> dict[str, Measurement]:
    """The `faint` and any `bright` end of the `complete` range, and the number `left_out`."""
    scale, x = sample.selection.scale, sample.log_luminosity
    ends = zip(("faint", "bright"), complete, strict=True)
    # A galaxy on a limit is within it, despite rounding.
    beyond = np.count_nonzero((x < complete[0] - 1e-9) | (x > complete[1] + 1e-9))
    limits = {
        name: Measurement(scale.to_user(end), unit=scale.unit)
        for name, end in ends
        if np.isfinite(end)
    }
    return limits | {"left_out": Measurement(beyond)}


def limit_notes(limit: dict[str, Measurement]) -> dict[str, object]:
    """A `completeness_limit` as an entry of a table's header."""
    return {"completeness_limit": {name: each.value for name, each in limit.items()}}


def parameter_table(
    description: str, measured: dict[str, Measurement], estimate: Estimate, **notes: object
) -> ResultTable:
    """Tabulate fitted parameters, with their total 1σ errors and those from each source.

    `measured` gives the names and units of the values in `estimate`. The header holds the `notes`,
    and a covariance matrix for each source of error.
    """
    columns = {
        "parameter": np.array(list(measured)),
        "value": estimate.value,
        "error": estimate.error,
        **estimate.error_columns,
        "unit": np.array([each.unit or "" for each in measured.values()]),
    }
    covariances = {
        f"{name}_covariance": estimate.covariance_from(source) if source in estimate.modes else None
        for source, name in COLUMN_PREFIXES.items()
    }
    return ResultTable(description, columns, notes=notes | covariances)


def _binned_columns(labels: Mapping[str, object], binned: BinnedLF, scale: Scale) -> dict[str, Any]:
    bins = len(binned.phi)
    low, high = np.sort(scale.to_user(np.array([binned.lower, binned.upper])), axis=0)
    densities = {
        "phi": binned.phi,
        "phi_error": binned.error,
        **binned.estimate.error_columns,
        "upper_limit": binned.upper_limit,
    }
    if binned.eddington is not None:
        densities["phi_uncorrected"] = binned.phi * binned.eddington
    columns: dict[str, Any] = {
        **{name: np.full(bins, label) for name, label in labels.items()},
        scale.name: scale.to_user(binned.centre),
        f"{scale.name}_min": low,
        f"{scale.name}_max": high,
        "count": binned.count,
        **{name: scale.density_to_user(values) for name, values in densities.items()},
    }
    order = np.argsort(low)
    return {name: values[order[binned.width[order] > 0]] for name, values in columns.items()}
