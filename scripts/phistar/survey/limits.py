"""A field's limits and its detection table, as conditions on the bands that they cut."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.tables import read_catalogue
from phistar.settings.corrections import DetectionTable
from phistar.settings.limits import (
    FluxLimits,
    MagnitudeLimits,
    OtherFluxLimit,
    OtherMagnitudeLimit,
    OwnLimit,
)
from phistar.settings.measurements import HIGHEST_REDSHIFT, Column
from phistar.settings.sample import SampleSettings
from phistar.settings.units import FluxValue
from phistar.survey.cosmology import REDSHIFTS, Distances
from phistar.survey.detection import FLUX_NODES, Detection
from phistar.survey.fields import Photometry, is_within
from phistar.survey.kcorrection import band_curves, k_curves
from phistar.survey.observables import Brightness, flux_unit, read_log_flux, selection_band

MOST_TABLE_REDSHIFTS = 5000


@dataclass(frozen=True)
class Measure:
    """What a limit cuts. By default that is the flux in the selection band.

    Attributes
    ----------
    other
        A further band, as its entry of `other_limits` without the limits.
    own_limit
        The expression of each galaxy's own limit, by which its flux is divided.
    is_absolute
        Whether it is the selection band's absolute magnitude, in a catalogue of apparent ones.
    """

    other: OtherMagnitudeLimit | OtherFluxLimit | None = None
    own_limit: str | None = None
    is_absolute: bool = False

    def __str__(self) -> str:
        if self.is_absolute:
            return "absolute magnitude"
        band = self.other and _brightness(self.other)
        name = band.name if isinstance(band, Column) else band or ""
        return " against ".join(filter(None, [name, self.own_limit]))

    def log_flux(self, rows: Catalogue, settings: SampleSettings, selected: Floats) -> Floats:
        """Its value in dex for `rows`, whose log flux in the selection band is `selected`."""
        source = _brightness(self.other) if self.other else selection_band(settings)
        log_flux = read_log_flux(rows, source) if self.other else selected
        if self.own_limit is None:
            return log_flux
        return log_flux - read_log_flux(rows, _like(source, self.own_limit, rows))

    def photometry(
        self,
        rows: Catalogue,
        settings: SampleSettings,
        selected: Photometry,
        redshift: Floats,
        distances: Distances,
        far: float,
    ) -> Photometry:
        """The same with its K(z), valid out to z = `far`, for galaxies at `redshift`."""
        if self.is_absolute:
            modulus = 5 * np.log10(distances.luminosity(redshift)) + 25
            absolute = selected.log_flux + 0.4 * (modulus + selected.k_correction(redshift))
            return Photometry(absolute, without_distance(distances), np.ones((1, 1)))
        log_flux = self.log_flux(rows, settings, selected.log_flux)
        if self.other is None:
            return replace(selected, log_flux=log_flux)
        kept = np.isfinite(log_flux)
        curves = k_curves(self.other.k_correction, rows, redshift, far=far, kept=kept)
        curves = band_curves(curves, flux_unit(rows, _brightness(self.other)), distances)
        known = np.isfinite(curves.coefficients.sum(axis=1))
        log_flux = np.where(known, log_flux, np.nan)
        return Photometry(log_flux, curves.basis, np.nan_to_num(curves.coefficients))


class Condition(NamedTuple):
    """A `measure` lies between the `faint` and `bright` limits, which are in dex."""

    measure: Measure
    faint: float
    bright: float

    def holds(self, log_flux: Floats) -> Flags:
        """Whether it holds at each `log_flux` of its measure."""
        return is_within(log_flux, self.faint, self.bright)


def without_distance(distances: Distances) -> Floats:
    """K's basis for an absolute magnitude: minus the distance modulus, at REDSHIFTS."""
    return np.asarray(-5 * np.log10(distances.luminosity(REDSHIFTS)) - 25)[:, None]


def conditions_of(settings: SampleSettings, rows: Catalogue) -> list[Condition]:
    """One field's `limits` and `other_limits`. The first is the selection band's common pair."""
    limits = settings.limits
    assert limits is not None
    stated = getattr(limits, settings.measure) or (None, None)
    found = _conditions(Measure(), stated, flux_unit(rows, selection_band(settings)))
    if limits.absolute_magnitude and settings.measure == "magnitude":
        found += _conditions(Measure(is_absolute=True), limits.absolute_magnitude, "mag")
    for other in settings.other_limits:
        band = Measure(other.model_copy(update={"limits": None}))
        found += _conditions(band, other.limits, flux_unit(rows, _brightness(other)))
    return [found[0], *(each for each in found[1:] if np.isfinite(each[1:]).any())]


def read_detection(settings: SampleSettings, rows: Catalogue) -> tuple[Detection, Condition]:
    """A field's table of detection, still without its band's index; and the limits at its ends.

    `rows` are the field's catalogue, whose unit of flux the table may share.
    """
    stated = settings.completeness.detection
    assert stated is not None
    table = read_catalogue(stated.file)
    probability = table.numbers(stated.probability)
    redshift = table.numbers(stated.redshift) if stated.redshift else np.zeros(len(table))
    log_flux = _table_flux(stated, table, selection_band(settings), rows)
    if not np.all((probability >= 0) & (probability <= 1 + 1e-6)) or not probability.any():
        span = f"{np.min(probability):g} to {np.max(probability):g}"
        raise table.fault(stated.probability, f"runs from {span}, and a probability from 0 to 1")
    if not np.all(np.isfinite(redshift + log_flux)):
        raise PhistarError(f"{table.source}: a row lacks its redshift or its {stated.measure}")
    redshifts, row = np.unique(redshift, return_inverse=True)
    is_short = (stated.redshift and len(redshifts) < 2) or (
        stated.measure and np.bincount(row).min() < 2
    )
    if is_short or len(redshifts) > MOST_TABLE_REDSHIFTS:
        raise PhistarError(
            f"{table.source}: a detection table has 2 to {MOST_TABLE_REDSHIFTS} values on each "
            "axis, and lists its magnitudes or fluxes at each redshift"
        )
    if len(np.unique(np.column_stack([redshift, log_flux]), axis=0)) < len(table):
        raise PhistarError(f"{table.source}: two rows give a probability at the same point")
    ends = (log_flux.min(), log_flux.max()) if stated.measure else (0.0, 1.0)
    nodes = np.linspace(*ends, FLUX_NODES) if stated.measure else np.zeros(2)
    order = np.lexsort((log_flux, row))
    grid = np.array(
        [
            np.interp(nodes, log_flux[rows_at], probability[rows_at], left=0, right=0)
            for rows_at in np.split(order, np.cumsum(np.bincount(row))[:-1])
        ]
    )
    if not stated.redshift:
        redshifts, grid = np.array([0, HIGHEST_REDSHIFT]), grid[[0, 0]]
    measure = Measure(is_absolute=stated.measure not in (None, settings.measure))
    faint, bright = ends if stated.measure else (-np.inf, np.inf)
    return Detection(0, redshifts, ends, grid), Condition(measure, float(faint), float(bright))


def _table_flux(
    stated: DetectionTable, table: Catalogue, band: Brightness, rows: Catalogue
) -> Floats:
    if stated.flux is None:
        name = stated.magnitude or stated.absolute_magnitude
        return read_log_flux(table, name) if name else np.zeros(len(table))
    assert isinstance(band, Column)
    column = stated.flux
    if table.unit_of(column) is None:
        column = Column(name=column.name, unit=str(rows.unit_of(band)))
    if (unit := flux_unit(table, column)) != flux_unit(rows, band):
        raise table.fault(column.name, f"is in {unit}, unlike the survey's fluxes")
    return read_log_flux(table, column)


def _conditions(
    measure: Measure, limits: MagnitudeLimits | FluxLimits, unit: str
) -> list[Condition]:
    """The pair of common limits, and then one condition for each limit of the galaxies' own."""
    common, own = [-np.inf, np.inf], []
    for side, limit in enumerate(limits[::-1] if unit == "mag" else limits):
        if isinstance(limit, OwnLimit):
            ends = (-np.inf, 0.0) if side else (0.0, np.inf)
            own.append(Condition(replace(measure, own_limit=limit.column), *ends))
        elif isinstance(limit, FluxValue):
            if limit.unit != unit:
                raise PhistarError(f"a limit in {limit.unit} cannot cut fluxes in {unit}")
            common[side] = float(np.log10(limit.value))
        elif limit is not None:
            common[side] = -0.4 * limit
    return [Condition(measure, *common), *own]


def _brightness(other: OtherMagnitudeLimit | OtherFluxLimit) -> Brightness:
    return other.flux if isinstance(other, OtherFluxLimit) else other.magnitude


def _like(source: Brightness, expression: str, rows: Catalogue) -> Brightness:
    """`expression` in the unit of `source`, unless it is one column with a unit of its own."""
    if not isinstance(source, Column):
        return expression
    own = Column(name=expression)
    has_unit = rows.reference(expression) and rows.unit_of(own)
    return own if has_unit else Column(name=expression, unit=str(rows.unit_of(source)))
