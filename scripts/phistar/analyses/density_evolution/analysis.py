"""The `density_evolution` analysis: P, and the Q that could replace it, by slice and cosmology."""

from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Floats
from phistar.errors import FitError, notify
from phistar.luminosity.density_evolution import (
    density_contrast,
    fit_density_evolution,
    fit_luminosity_evolution,
)
from phistar.results import (
    Analysis,
    Measurement,
    ResultTable,
    Summary,
    as_key,
    merge,
    slice_key,
    stacked,
)
from phistar.settings.cosmology import Cosmology
from phistar.settings.luminosity import DensityEvolutionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.cosmology import tabulate_distances
from phistar.survey.sample import Sample

CONTRAST_BINS = 12
LAWS = {"linear": "M = M0 - Q (z - pivot)", "lookback": "L = L0 exp(Q H0 t_lookback)"}


@dataclass(frozen=True)
class EvolutionRow:
    """The rates of evolution in one redshift range and cosmology, from `count` galaxies.

    Attributes
    ----------
    P
        The exponent of density ∝ (1 + z)^P, at the survey's luminosity evolution.
    Q
        The rate of pure luminosity evolution that leaves P = 0, or NaN if none does. It is in mag
        per unit redshift for the `linear` law, and e-folds per Hubble time for `lookback`.
    """

    Om0: float
    redshift: tuple[float, float]
    count: int
    P: Estimate
    Q: Estimate


@dataclass(frozen=True)
class EvolutionResult:
    """The fitted rates of evolution, and the radial density about the headline fit.

    Attributes
    ----------
    rows
        A fit for each redshift range and cosmology. The first is the headline.
    law
        The formula that defines Q, as text.
    edges
        The redshift bins of `contrast`.
    contrast, contrast_error
        The weighted counts over those that the headline (1 + z)^P predicts, and their Poisson
        errors.
    """

    rows: list[EvolutionRow]
    law: str
    edges: Floats
    contrast: Floats
    contrast_error: Floats


def estimate(sample: Sample, settings: DensityEvolutionSettings, *, seed: int = 0) -> Summary:
    """Fit pure density evolution P, and the pure luminosity evolution Q that could replace it.

    P maximises the likelihood of the redshifts given the luminosities, for a comoving density
    ∝ (1 + z)^P. That assumes a uniform distribution otherwise, so large-scale structure affects
    it. Q is the rate, in the survey's law of luminosity evolution, at which the best P is zero.

    Parameters
    ----------
    sample
        The galaxies and their selection. P is fitted at the sample's own Q.
    settings
        The survey file's `density_evolution` block, of which `redshift` and `regions` are used.
    seed
        Unused, as nothing is random.

    Returns
    -------
    Summary
        Under `density_evolution`: `P` and `Q` with 1σ errors, and the `count` of galaxies.
        `EvolutionRow` gives the unit of Q. If Q cannot be fitted it is NaN, with a warning.

    Raises
    ------
    FitError
        If there are too few galaxies, or no P accounts for their redshifts.

    References
    ----------
    Saunders et al. (1990); Wang & Rowan-Robinson (2010), Eqs. 6, 13 and 15.
    """
    row = _fit(sample.sliced(settings.redshift), settings.regions)
    return {"density_evolution": _measurements(row)}


def analyse(sample: Sample, settings: DensityEvolutionSettings) -> Analysis[EvolutionResult]:
    """Fit P and Q as `estimate` does, and again in each further redshift range and cosmology.

    Parameters
    ----------
    sample
        The galaxies and their selection. P is fitted at the sample's own Q.
    settings
        The survey file's `density_evolution` block. `slices` lists the further redshift ranges, and
        `other_Om0` the matter densities of further flat cosmologies.

    Returns
    -------
    Analysis
        The result for the figure; the table `rates`, with a row for each fit; and the summary of
        `estimate`, with every fit also under a path such as `slices.z0p02_0p1` or
        `Om0_1.z0p02_0p1`.

    Raises
    ------
    FitError
        If P cannot be fitted in one of the ranges.

    References
    ----------
    Saunders et al. (1990); Wang & Rowan-Robinson (2010), §3.2 and Table 1.
    """
    regions = settings.regions
    parts = [sample.sliced(each) for each in (settings.redshift, *settings.slices)]
    rows = [_fit(part, regions) for part in parts]
    summary = merge(
        _measurements(rows[0]),
        *({"slices": {slice_key(row.redshift): _measurements(row)}} for row in rows),
    )
    for matter in settings.other_Om0:
        distances = tabulate_distances(Cosmology(H0=sample.selection.distances.H0, Om0=matter))
        for part in parts:
            row = _fit(part.with_selection(replace(part.selection, distances=distances)), regions)
            rows.append(row)
            branch = {as_key(f"Om0_{matter:g}"): {slice_key(row.redshift): _measurements(row)}}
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
        notify("Q", f"Q is left out: {error}")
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
