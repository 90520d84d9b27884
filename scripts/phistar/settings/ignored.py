"""Keys that would change nothing, because of what another block of the survey says.

A block's own `_ignored` gives those that depend on its other keys. Only an overlay, which
names its analysis, depends on which are run, so a survey file stays valid when they change.
"""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from phistar.errors import PhistarError, notify
from phistar.settings.base import Ignored
from phistar.settings.limits import OwnLimit
from phistar.settings.measurements import Columns, Quantity
from phistar.settings.sample import FieldSettings, SampleSettings

if TYPE_CHECKING:
    from phistar.settings.survey import Survey

_OVERRIDDEN = "when every field has its own"
_USED_WITHOUT_LIMITS = {"table", "cosmology", "band", "null_values", "cuts"}


def refuse_ignored_keys(survey: Survey) -> None:
    """Raise a PhistarError that names the first key of a user's `survey` that has no effect.

    Jobs and populations validate parts of a survey, in which a key may well lack what it needs.
    So this is no part of validation, and is called where the whole survey is first read.
    """
    in_sample = chain(_in_fields(survey), _in_positions(survey), _without_limits(survey))
    in_results = chain(_in_mocks(survey), _in_analyses(survey), _in_figures(survey))
    _refuse(chain(survey.ignored_keys(), in_sample, in_results))


def check_sample_keys(settings: SampleSettings) -> None:
    """Refuse the keys that need `limits` if there are none, and give notice of superseded ones.

    Those are not refused, so that `fields` or a `quantity` can be added to any valid survey.
    """
    _refuse(_without_limits(settings))
    for key, why in _superseded(settings):
        notify("unused_key", f"The survey's {key} has no effect {why}")


def _refuse(ignored: Iterator[Ignored]) -> None:
    for key, why in ignored:
        raise PhistarError(f"{key} has no effect {why}, so leave it out")


def _without_limits(settings: SampleSettings) -> Iterator[Ignored]:
    """Such a survey has only its cuts, weights and ids, and a footprint if it has positions."""
    if settings.has_limits:
        return
    why, columns, completeness = "without `limits`", settings.columns, settings.completeness
    on_sky = ["ra", "dec", "glon", "glat"] if settings.has_positions and settings.footprint else []
    partly_used = {"columns", "completeness", "skip_checks", "footprint" if on_sky else ""}
    unused = SampleSettings.model_fields.keys() - _USED_WITHOUT_LIMITS - partly_used
    yield from settings.ignoring(sorted(unused), why)
    yield from settings.band.ignoring(["luminosity_unit"], why, "band.")
    yield from columns.ignoring(columns.keys_but("id", "weight", *on_sky), why, "columns.")
    yield from completeness.ignoring(completeness.keys_but("cap"), why, "completeness.")
    if not columns.weight:
        yield from completeness.ignoring(["cap"], f"{why} or columns.weight", "completeness.")
    for check in settings.skip_checks:
        if on_sky and check == "outside_footprint":
            continue
        if check != "repeats":
            yield Ignored(f"skip_checks: {check}", why)
        elif not columns.id:
            yield Ignored(f"skip_checks: {check}", f"{why} or columns.id")


def _in_fields(survey: Survey) -> Iterator[Ignored]:
    parts = survey.parts.values()
    keys = FieldSettings.model_fields.keys() - {"catalogue", "columns", "limits", "footprint"}
    yield from survey.ignoring(survey.replaced_in(parts, sorted(keys)), _OVERRIDDEN)
    replaced = survey.columns.replaced_in([part.columns for part in parts], Columns.model_fields)
    yield from survey.columns.ignoring(replaced, _OVERRIDDEN, "columns.")


def _in_positions(survey: Survey) -> Iterator[Ignored]:
    if survey.simulation:  # it writes both pairs into its catalogue
        return
    blocks = {f"fields.{name}.": field.columns for name, field in survey.fields.items()}
    for place, columns in ({"": survey.columns} | blocks).items():
        if columns and columns.glon:
            yield from columns.ignoring(["ra", "dec"], "beside glon and glat", f"{place}columns.")


def _superseded(settings: SampleSettings) -> Iterator[Ignored]:
    parts = settings.parts.values()
    yield from settings.ignoring(settings.replaced_in(parts, ["footprint"]), _OVERRIDDEN)
    if limits := settings.limits:
        own = [part.limits for part in parts if part.limits]
        yield from limits.ignoring(
            limits.replaced_in(own, limits.keys_but()), _OVERRIDDEN, "limits."
        )
    measured = [part for part in parts if part.quantity]
    for key in ("magnitude_error", "flux_error"):
        if any(part.columns.given(key) for part in measured):
            yield Ignored(f"columns.{key}", "beside a quantity, whose errors are quantity.error")


def _in_mocks(survey: Survey) -> Iterator[Ignored]:
    simulation, validation, archive = survey.simulation, survey.validation, survey.archive
    if validation and (simulation or not survey.has_limits):
        why = "when mocks are drawn from `simulation`" if simulation else "without `limits`"
        yield from validation.ignoring(["clustering"], why, "validation.")
    if simulation and simulation.hrs and survey.catalogue:
        yield Ignored("simulation.hrs", "beside a catalogue")
    if simulation and archive:
        yield from archive.ignoring(["files"], "beside a simulation", "catalogue.")
        if archive.archive == "gama":
            keys = "missing_redshifts", "photometric_redshifts"
            yield from simulation.ignoring(keys, "in the gama archive's tables", "simulation.")
    if not survey.has_limits:
        return
    nears, fars = zip(*(part.redshift_range for part in survey.parts.values()), strict=True)
    near, far = min(nears), max(fars)
    for name, block in (("simulation", simulation), ("validation", validation)):
        if block and block.clustering and (depth := block.clustering.depth) <= near:
            why = f"when its depth, {depth:g}, is short of the survey's redshifts"
            yield Ignored(f"{name}.clustering", why)
    for place, structure in enumerate(simulation.structures if simulation else ()):
        if structure.redshift[1] <= near or structure.redshift[0] >= far:
            yield Ignored(f"simulation.structures.{place}", "outside the survey's redshifts")


def _in_analyses(survey: Survey) -> Iterator[Ignored]:
    owners = [name for name, population in survey.populations.items() if population.analyses]
    for owner in (None, *owners):
        analyses = survey.analyses_of(owner)
        place = f"populations.{owner}.analyses." if owner else "analyses."
        heirs = [] if owner else survey.populations.keys() - owners
        for name in analyses.given("luminosity_function", "jswml"):
            if not any(
                getattr(survey.analyses_of(each), name).solar_magnitude is not None
                and _may_measure_magnitudes(survey, each)
                for each in (owner, *heirs)
            ):
                why = "unless what is measured is a magnitude"
                yield from getattr(analyses, name).ignoring(
                    ["solar_magnitude"], why, f"{place}{name}."
                )
        if analyses.jswml and not _has_one_sharp_limit(survey):
            why = "here, where the mean-probability method lacks its one sharp limit"
            yield from analyses.jswml.ignoring(["P_prior", "Q_prior"], why, f"{place}jswml.")
        if owner and analyses.clustering:
            for name, sample in analyses.clustering.samples.items():
                why = "in a population's own analyses"
                for block, step in ((sample, ""), (sample.cross, "cross.")):
                    if block:
                        yield from block.ignoring(
                            ["population"], why, f"{place}clustering.samples.{name}.{step}"
                        )


def _in_figures(survey: Survey) -> Iterator[Ignored]:
    for label, overlay in survey.figures.overlay.items():
        if overlay.analysis not in survey.analyses_of(overlay.population).requested:
            owner = overlay.population or "the whole sample"
            yield Ignored(f"figures.overlay.{label}", f"when {owner} has no {overlay.analysis}")


def _may_measure_magnitudes(survey: Survey, population: str | None) -> bool:
    own = survey.populations[population] if population else None
    if own and own.given("quantity", "magnitude", "flux", "band"):
        return _may_be_magnitude(own.quantity) if own.quantity else not own.flux
    part = next(iter(survey.parts.values()))
    return _may_be_magnitude(part.quantity) if part.quantity else not part.columns.flux


def _may_be_magnitude(quantity: Quantity) -> bool:
    """Unless a unit is stated, the catalogue decides."""
    return not quantity.log and "mag" in (quantity.unit or "mag").casefold()


def _has_one_sharp_limit(survey: Survey) -> bool:
    part, *others = survey.parts.values()
    assert part.limits is not None
    ends = *(part.limits.magnitude or ()), *(part.limits.flux or ())
    return not (
        others
        or part.other_limits
        or part.completeness.detection
        or (part.limits.absolute_magnitude and part.columns.magnitude)
        or any(isinstance(each, OwnLimit) for each in ends)
    )
