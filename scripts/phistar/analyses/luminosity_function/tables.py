"""Binned luminosity functions and fitted parameters as tables, in the user's measure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from phistar.luminosity.binned import BinnedLF
from phistar.results import Measurement, ResultTable, stacked
from phistar.statistics.estimate import Uncertainty
from phistar.survey.scale import Scale


def binned_table(
    description: str,
    estimates: Sequence[tuple[Mapping[str, object], BinnedLF]],
    scale: Scale,
    **notes: object,
) -> ResultTable:
    """The visible bins of each estimate in turn, after columns that tell the estimates apart."""
    columns = stacked([_binned_columns(labels, binned, scale) for labels, binned in estimates])
    units = {
        name: scale.unit if name.startswith(scale.name) else scale.density_unit
        for name in columns.keys() - {"count", *estimates[0][0]}
    }
    meaning = (
        "phi_error is the larger of the Poisson and jackknife errors, with that from structure "
        "added in quadrature; limits are 1 sigma"
    )
    if all(binned.jackknife_error is None for _, binned in estimates):
        meaning = "phi_error is Poisson's alone; limits are 1 sigma"
    return ResultTable(description, columns, units, {**notes, "errors": meaning})


def parameter_table(
    description: str, measured: dict[str, Measurement], uncertainty: Uncertainty, **notes: object
) -> ResultTable:
    """Values with each kind of error; the header holds their covariance matrices."""
    columns = {
        "parameter": np.array(list(measured)),
        "value": np.array([each.value for each in measured.values()]),
        "error": uncertainty.error,
        **uncertainty.parts,
        "unit": np.array([each.unit or "" for each in measured.values()]),
    }
    covariances = {
        "poisson_covariance": uncertainty.poisson,
        "jackknife_covariance": uncertainty.jackknife,
        "structure_covariance": uncertainty.structure,
    }
    return ResultTable(description, columns, notes=notes | covariances)


def _binned_columns(labels: Mapping[str, object], binned: BinnedLF, scale: Scale) -> dict[str, Any]:
    bins = len(binned.phi)
    low, high = np.sort(scale.to_user(np.array([binned.lower, binned.upper])), axis=0)
    densities = {
        "phi": binned.phi,
        "phi_error": binned.total_error,
        **binned.error_parts,
        "upper_limit": binned.upper_limit,
    }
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
