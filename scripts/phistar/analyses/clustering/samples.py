"""Choose a clustering sample's galaxies, and draw its randoms."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Final

import numpy as np

from phistar.analyses.clustering.own_randoms import check_redshifts, check_sky, read_randoms
from phistar.analyses.clustering.results import SampleFacts
from phistar.arrays import Floats
from phistar.clustering.randoms import Tracers, galaxies_and_randoms, in_range
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.jswml.density import fit_radial_density
from phistar.luminosity.selection_function import stepwise_selection, why_undefined
from phistar.luminosity.sty import fit_sty
from phistar.models.standard import MODELS
from phistar.resampling.replicates import replicate_rng
from phistar.settings.checks import Check
from phistar.settings.clustering import CatalogueSettings, ClusteringSample, RandomCatalogue
from phistar.statistics.edges import borders
from phistar.survey.evolution import DensityEvolution
from phistar.survey.sample import Sample
from phistar.survey.unstated_cuts import check_selection

FEWEST_GALAXIES = 20
# Each sample is checked alone, and cannot know how many others its survey has.
MOST_SAMPLES = 100
# A small sample still needs random pairs in its smallest bins.
FEWEST_RANDOMS = 30_000
# More would take under 3% off the shot noise's variance.
MOST_GIVEN_PER_GALAXY = 100.0
OBSERVED_SHELLS = 16
FEWEST_IN_SHELL = 8
# M☉/yr per L☉ at 60 µm, if dust absorbs 2/3 of the UV (Wang & Rowan-Robinson 2010, Eq. 34).
STAR_FORMATION_PER_L60 = 2.2e-10 / (2 / 3)

Profile = Callable[[Floats], Floats]


def prepare(
    parent: Sample,
    rows: Catalogue | None,
    choice: ClusteringSample,
    settings: CatalogueSettings,
    *,
    seed: int,
    skip_checks: Collection[Check] = (),
    partner: tuple[Sample, Catalogue | None] | None = None,
) -> tuple[SampleFacts, Tracers, Tracers, *tuple[Tracers, ...]]:
    """Cut the clustering sample `choice` from `parent`; return its facts, galaxies and randoms.

    The randoms follow the footprint and the radial density that `settings.radial` names. `rows` of
    the catalogue are needed for `where` and `averages`. `skip_checks` names checks to omit, of
    those that `where` has made no cut in position, redshift or flux. If the sample has a `cross`,
    `partner` holds that population's sample and rows, and its galaxies and randoms come last.
    """

    def tracers(
        parent: Sample, rows: Catalogue | None, choice: ClusteringSample, stream: str
    ) -> tuple[Sample, tuple[Tracers, Tracers]]:
        if rows is not None and settings.where:
            parent = parent.subset(rows.where(settings.where)[parent.row])
        sample = _chosen(parent, choice, settings, skip_checks)
        return sample, _with_randoms(
            parent, sample, choice, settings, replicate_rng(seed, 0, stream)
        )

    sample, own = tracers(parent, rows, choice, "randoms")
    columns = {} if rows is None else {name: rows.numbers(name) for name in settings.averages}
    facts = _facts(sample, choice, columns)
    if choice.cross is None:
        return facts, *own
    assert partner is not None
    other = ClusteringSample(redshift=facts.redshift, population=choice.cross.population)
    facts = replace(facts, series=f"{facts.series} × {other.population or 'all'}")
    return facts, *own, *tracers(*partner, other, "partner's randoms")[1]


def _chosen(
    parent: Sample,
    choice: ClusteringSample,
    settings: CatalogueSettings,
    skip_checks: Collection[Check],
) -> Sample:
    sample = parent.sliced(choice.redshift)
    if choice.volume_limited:
        sample = sample.volume_limited(choice.volume_limited)
    if len(sample) < FEWEST_GALAXIES:
        raise PhistarError(
            f"the clustering sample {choice.model_dump(exclude_none=True) or 'of all galaxies'} "
            f"has {len(sample)} galaxies, and needs {FEWEST_GALAXIES}"
        )
    if settings.where:
        is_free = settings.radial == "observed" or settings.takes_given_redshifts(choice)
        radial: list[Check] = ["flux_limit", "redshift_limit"] if is_free else []
        what = f"clustering's {settings.where}"
        check_selection(sample, what, [*skip_checks, *radial], samples=MOST_SAMPLES)
    return sample


def _with_randoms(
    parent: Sample,
    sample: Sample,
    choice: ClusteringSample,
    settings: CatalogueSettings,
    rng: np.random.Generator,
) -> tuple[Tracers, Tracers]:
    given, per_galaxy, source = None, MOST_GIVEN_PER_GALAXY, settings.randoms
    if isinstance(source, RandomCatalogue):
        given = read_randoms(source, sample.selection.footprint, rng)
        given = given if settings.takes_given_redshifts(choice) else given._replace(redshift=None)
        used = in_range(given, sample.selection.redshift_range)
        check_sky(used, sample.ra, sample.dec)
    else:
        per_galaxy = source
    if given and given.redshift is not None:
        check_redshifts(used, sample.redshift, sample.weight)
        profile = used.profile(sample)
    elif settings.radial == "observed":
        profile = _observed(sample)
    elif choice.volume_limited:
        # Constant, but for evolution and for what a bright limit hides nearby.
        profile = _evolving(_where_visible(sample, sample.vmax), settings)
    else:
        profile = _flux_limited(parent, settings)
    count = max(round(per_galaxy * len(sample)), FEWEST_RANDOMS)
    return galaxies_and_randoms(
        sample, profile, rng, count=count, regions=settings.regions, given=given
    )


def _evolving(visible: Profile, settings: CatalogueSettings) -> Profile:
    law: Final = "exponential" if settings.radial == "jswml" else "power"
    return lambda redshift: visible(redshift) * DensityEvolution(settings.P, law=law)(redshift)


def _observed(sample: Sample) -> Profile:
    """The sample's own density in shells of equal count. Structure as wide as a shell is lost.

    Within a shell it falls as the flux limits make it. The outermost shells are halved again and
    again, since they are the widest, and an unknown selection is steepest there.
    """
    tail = 0.5 ** np.arange(1, 8) / OBSERVED_SHELLS
    tail = tail[tail * len(sample) >= FEWEST_IN_SHELL]
    fractions = np.r_[np.linspace(0, 1, OBSERVED_SHELLS + 1), tail, 1 - tail]
    between = borders(sample.redshift)
    # The profile is tabulated, and must not be zero in the step that holds an outermost galaxy.
    between[[0, -1]] = np.clip(between[[0, -1]] * [0.997, 1.003], *sample.selection.redshift_range)
    if len(between) < 3:
        raise PhistarError("`radial: observed` needs galaxies at more than one redshift")
    places = np.searchsorted(between[1:-1], np.quantile(sample.redshift, fractions))
    edges = between[np.unique(np.append(places, len(between) - 1))]
    shape = _where_visible(sample, sample.vmax)
    steps = np.linspace(edges[:-1], edges[1:], 65)
    volumes = np.diff(sample.selection.volume(steps), axis=0)
    areas = [each.effective_area for each in sample.selection.sectors]
    mean = np.average(shape((steps[1:] + steps[:-1]) / 2), axis=0, weights=areas)
    expected = (mean * volumes).sum(axis=0)
    ratio = np.pad(np.histogram(sample.redshift, edges, weights=sample.weight)[0] / expected, 1)
    return lambda redshift: shape(redshift) * ratio[np.searchsorted(edges, redshift)]


def _flux_limited(parent: Sample, settings: CatalogueSettings) -> Profile:
    """The whole population's mean density by redshift, by a method insensitive to clustering."""
    if settings.radial == "selection_function":
        if not why_undefined(parent):
            return stepwise_selection(parent, P=settings.P)
        parent = parent.corrected(P=settings.P)  # the same law, by corrected volumes
        return _evolving(_where_visible(parent, CorrectedVolumes(parent).volume), settings)
    fit = _above_limits if settings.radial == "luminosity_function" else _from_corrected_vmax
    return _evolving(fit(parent, settings), settings)


def _above_limits(parent: Sample, settings: CatalogueSettings) -> Profile:
    """The STY fit, integrated between the flux limits, over the luminosities that occur."""
    if reason := parent.selection.beyond_one_limit:
        raise PhistarError(
            f"`radial: luminosity_function` is not defined with {reason}: use `jswml`"
        )
    parent = parent.in_selection_band()
    selection = parent.selection
    form = MODELS[selection.scale.usual_model]
    bounds = float(parent.log_luminosity.min()), float(parent.log_luminosity.max())
    model = fit_sty(parent, form, bounds=bounds).model

    return lambda z: model.integral(*np.clip(selection.luminosity_limits(z), *bounds))


def _from_corrected_vmax(parent: Sample, settings: CatalogueSettings) -> Profile:
    """The mean density by redshift, from each galaxy's density-corrected Vmax (Cole 2011)."""
    return _where_visible(parent, fit_radial_density(parent, P=settings.P).corrected_vmax(parent))


def _where_visible(sample: Sample, volume: Floats) -> Profile:
    """The density Σ weight / `volume`, in Mpc⁻³, of visible galaxies, by sector and redshift."""
    # A galaxy on the bright limit at the far edge has no volume, and adds nothing.
    density = sample.weight / np.where(volume > 0, volume, np.inf)

    whole, sectors = sample.selection.footprint.effective_area, sample.selection.sectors
    return lambda z: np.array(
        [
            sample.visibility.in_sector(place).total_at(z, density) * whole / sector.effective_area
            for place, sector in enumerate(sectors)
        ]
    )


def _facts(sample: Sample, choice: ClusteringSample, columns: dict[str, Floats]) -> SampleFacts:
    selection, scale = sample.selection, sample.selection.scale
    faintest = selection.luminosity_limits(selection.redshift_range[1])[0]
    if selection.beyond_one_limit or sample.flux_offset.any():
        faintest = np.array(sample.log_luminosity.min())
    luminosity = _mean_and_scatter(scale.to_user(sample.log_luminosity))
    is_60_micron = round(selection.band.wavelength or 0) == 60 and not sample.flux_offset.any()
    is_60_micron &= (scale.name, scale.linear_unit) == ("log_L", "solLum")
    return SampleFacts(
        series=choice.population or "all",
        volume_limited=choice.volume_limited is not None,
        redshift=selection.redshift_range,
        count=len(sample),
        scale=scale,
        H0=selection.distances.H0,
        threshold=scale.to_user(float(faintest)) if choice.volume_limited else np.nan,
        luminosity=luminosity,
        star_formation=STAR_FORMATION_PER_L60 * 10 ** luminosity[0] if is_60_micron else np.nan,
        averages={name: _mean_and_scatter(values[sample.row]) for name, values in columns.items()},
    )


def _mean_and_scatter(values: Floats) -> tuple[float, float]:
    return float(np.nanmean(values)), float(np.nanstd(values))
