"""The `density_evolution` analysis: P, and the Q that could replace it, by slice and cosmology."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.density_evolution import (
    density_contrast,
    fit_density_evolution,
    fit_luminosity_evolution,
)
from phistar.results import Analysis, Measurement, ResultTable, Summary, merge, stacked
from phistar.settings.cosmology import Cosmology
from phistar.settings.luminosity import DensityEvolutionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.cosmology import tabulate_distances
from phistar.survey.sample import Sample

CONTRAST_BINS = 12
LAWS = {"linear": "M = M0 - Q (z - pivot)", "lookback": "L = L0 exp(Q H0 t_lookback)"}


@dataclass(frozen=True)
class EvolutionRow:
    """P and Q in one redshift range and cosmology."""

    Om0: float
    redshift: tuple[float, float]
    count: int
    P: Estimate
    Q: Estimate


@dataclass(frozen=True)
class EvolutionResult:
    """The first row is the headline. `contrast` is the density over that row's (1 + z)^P."""

    rows: list[EvolutionRow]
    law: str
    edges: Floats
    contrast: Floats
    contrast_error: Floats


def estimate(sample: Sample, settings: DensityEvolutionSettings, *, seed: int = 0) -> Summary:
    """The headline P and Q, as in summary.json. Nothing is random."""
    row = _fit(sample.sliced(settings.redshift), settings.regions)
    return {"density_evolution": _measurements(row)}


def analyse(sample: Sample, settings: DensityEvolutionSettings) -> Analysis[EvolutionResult]:
    """The headline fit, and one for each further slice and cosmology."""
    regions = settings.regions
    parts = [sample.sliced(each) for each in (settings.redshift, *settings.slices)]
    rows = [_fit(part, regions) for part in parts]
    summary = merge(
        _measurements(rows[0]), *({"slices": {_name(row): _measurements(row)}} for row in rows)
    )
    for matter in settings.other_Om0:
        distances = tabulate_distances(Cosmology(H0=sample.selection.distances.H0, Om0=matter))
        for part in parts:
            row = _fit(part.with_selection(replace(part.selection, distances=distances)), regions)
            rows.append(row)
            branch = {_key(f"Om0_{matter:g}"): {_name(row): _measurements(row)}}
            summary = merge(summary, branch)

    main = parts[0]
    edges = np.linspace(rows[0].redshift[0], np.quantile(main.redshift, 0.995), CONTRAST_BINS + 1)
    law = LAWS[sample.selection.evolution.law]
    result = EvolutionResult(rows, law, edges, *density_contrast(main, rows[0].P.value[0], edges))
    table = _table(result, sample.selection.evolution.Q)
    return Analysis(result, {"rates": table}, {"density_evolution": summary})


def _fit(sample: Sample, regions: int) -> EvolutionRow:
    region = sample.regions(regions)
    density = fit_density_evolution(sample, region=region)
    try:
        luminosity = fit_luminosity_evolution(sample, region=region)
    except FitError as error:
        warnings.warn(f"Q is left out: {error}", stacklevel=2)
        luminosity = Estimate(np.full(1, np.nan))
    selection = sample.selection
    return EvolutionRow(
        selection.distances.cosmology.Om0,
        selection.redshift_range,
        len(sample),
        density,
        luminosity,
    )


def _measurements(row: EvolutionRow) -> Summary:
    return {"P": row.P.measurement(), "Q": row.Q.measurement(), "count": Measurement(row.count)}


def _name(row: EvolutionRow) -> str:
    return _key("z{:g}_{:g}".format(*row.redshift))


def _key(text: str) -> str:
    """A full stop would split a path in summary.json."""
    return text.replace(".", "p")


def _rate_columns(name: str, rate: Estimate) -> dict[str, Floats]:
    errors = {"error": rate.error, **rate.error_columns}
    return {name: rate.value} | {f"{name}_{kind}": error for kind, error in errors.items()}


def _table(result: EvolutionResult, held: float) -> ResultTable:
    rows = [
        {"Om0": [row.Om0], "z_min": row.redshift[:1], "z_max": row.redshift[1:]}
        | {"count": [row.count], **_rate_columns("P", row.P), **_rate_columns("Q", row.Q)}
        for row in result.rows
    ]
    return ResultTable(
        f"Density evolution (1 + z)^P at Q = {held:g}, or else luminosity evolution Q at P = 0.",
        stacked(rows),
        notes={"luminosity_evolution": result.law},
    )
