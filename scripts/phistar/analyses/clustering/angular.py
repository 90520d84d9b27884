"""The angular correlation function w(θ) of a survey, which needs no redshifts."""

from typing import Any

import numpy as np

from phistar.analyses.clustering.own_randoms import check_sky, read_randoms
from phistar.analyses.clustering.samples import FEWEST_GALAXIES, FEWEST_RANDOMS
from phistar.arrays import Floats, Integers
from phistar.clustering.correlation import Correlation, correlate
from phistar.clustering.counting.points import Points
from phistar.clustering.randoms import MOST_RANDOMS
from phistar.errors import PhistarError
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.resampling.replicates import replicate_rng
from phistar.results import Analysis, Measurement, ResultTable
from phistar.settings.angular import AngularSettings
from phistar.settings.clustering import RandomCatalogue
from phistar.settings.sample import SampleSettings
from phistar.survey.footprint import Footprint
from phistar.survey.masks import make_footprint
from phistar.survey.observables import read_positions
from phistar.survey.sample import Sample
from phistar.survey.sectors import is_placed, label_regions


def analyse(
    rows: Catalogue,
    sample: Sample | None,
    survey: SampleSettings,
    settings: AngularSettings,
    *,
    seed: int,
    **options: Any,
) -> Analysis[ResultTable]:
    """Measure w(θ) of the selected galaxies, with errors from resampled regions.

    `rows` and `sample` are as `select` gives them; without a sample, the `survey` gives positions
    and the footprint. `options` are the `threads` and `progress` of `correlate`.
    """
    if len(rows) < FEWEST_GALAXIES:
        raise PhistarError(f"w(θ) needs {FEWEST_GALAXIES} galaxies, and there are {len(rows)}")
    correlation = correlate(
        *_galaxies_and_randoms(rows, sample, survey, settings, replicate_rng(seed, 0, "randoms")),
        theta_edges=settings.theta.edges,
        split_randoms=settings.split_randoms,
        **options,
    )
    tables = _tables(correlation, settings, seed)
    summary = {"angular_clustering": {"count": Measurement(len(rows))}}
    return Analysis(tables["w_theta"], tables, summary)


def _galaxies_and_randoms(
    rows: Catalogue,
    sample: Sample | None,
    survey: SampleSettings,
    settings: AngularSettings,
    rng: np.random.Generator,
) -> tuple[Points, Points]:
    weight = rows.columns.get(WEIGHTS, np.ones(len(rows)))
    sector: Integers
    if sample is None:
        assert survey.footprint is not None
        ra, dec = read_positions(rows, survey.columns)
        footprint, sector = make_footprint(survey.footprint, (ra, dec)), np.zeros(len(ra), np.intp)
        sectors: tuple[Footprint, ...] = (footprint,)
    else:
        ra, dec, sector = sample.ra, sample.dec, sample.sector
        footprint, sectors = sample.selection.footprint, sample.selection.sectors
    if isinstance(settings.randoms, RandomCatalogue):
        given = read_randoms(settings.randoms, footprint, rng)
        check_sky(given, ra, dec)
        regions = given.regions(settings.regions)
        randoms = Points(given.ra, given.dec, None, given.weight, region=regions.label(*given[:2]))
        return Points(ra, dec, None, weight, region=regions.label(ra, dec)), randoms
    if not all(map(is_placed, sectors)):
        raise PhistarError("an area alone cannot place randoms: give boxes, a map or randoms")
    if (count := max(settings.randoms * len(ra), FEWEST_RANDOMS)) > MOST_RANDOMS:
        raise PhistarError(f"{count:,.0f} randoms exceed the limit of {MOST_RANDOMS:,}")
    # Fields differ in depth, so each sector of sky gets its own mean density.
    numbers = np.round(count * np.bincount(sector, weight, len(sectors)) / weight.sum()).astype(int)
    drawn = np.hstack([each.draw(n, rng) for each, n in zip(sectors, numbers, strict=True)])

    def points(ra: Floats, dec: Floats, weight: Floats | None, sector: Integers) -> Points:
        region = label_regions(sectors, settings.regions, sector, ra, dec, np.arange(len(ra)))
        return Points(ra, dec, None, weight, region=region)

    in_sector = np.repeat(np.arange(len(sectors)), numbers)
    return points(ra, dec, weight, sector), points(drawn[0], drawn[1], None, in_sector)


def _tables(
    correlation: Correlation, settings: AngularSettings, seed: int
) -> dict[str, ResultTable]:
    w = correlation.xi_over_regions(settings.errors, estimator=settings.estimator, seed=seed)
    if not np.isfinite(w.value).any():
        raise PhistarError("no bin of theta has random pairs: check that its ends are in degrees")
    edges = correlation.rr.bins.along("theta")
    bounds = {"theta_min": edges[:-1], "theta_max": edges[1:]}
    pairs = {name: correlation.totals[name] for name in ("DD", "DR", "RR")}
    return {
        "w_theta": ResultTable(
            "The angular correlation function, with errors from resampled regions, and the "
            "weighted pair counts behind it. The integral constraint is not corrected.",
            bounds | {"w": w.value, "w_error": w.error} | pairs,
            dict.fromkeys(bounds, "deg"),
            {"estimator": settings.estimator, "errors": settings.errors},
        ),
        "covariance": ResultTable(
            "The covariance of w between bins of theta.",
            {f"bin_{number}": row for number, row in enumerate(w.covariance)},
        ),
    }
