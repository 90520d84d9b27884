"""The drafted columns and limits of brightness and of depth, found from where the data end."""

from dataclasses import dataclass, field

import numpy as np

from phistar.arrays import Floats
from phistar.cli.draft_lines import UNKNOWN, noted, quoted, unsettled, written
from phistar.cli.guesses import HIGHEST_LIKELY_REDSHIFT, Guesses
from phistar.io.units import Unit
from phistar.resampling.regions import equal_area_regions
from phistar.settings.measurements import HIGHEST_REDSHIFT
from phistar.statistics.edges import commonest, roundest, sharp_limit
from phistar.survey.cosmology import LIGHT_SPEED
from phistar.survey.shapes import Positions

_NEAREST_REDSHIFT = 0.003
_GALAXIES_PER_REGION = 60
_MOST_REGIONS = 256


@dataclass(frozen=True)
class Lines:
    """What one quantity adds to a draft: under `columns`, under `limits`, and at the top level."""

    columns: list[str]
    limits: list[str]
    others: list[str] = field(default_factory=list)


def brightness(guesses: Guesses, position: Positions | None) -> Lines:
    """The magnitude or flux that selected the survey. `position` shows whether its depth varies."""
    if not guesses.brightness:
        column = unsettled(f"  magnitude: {UNKNOWN}", "the one by which the survey was selected")
        return Lines([column], [unsettled("  magnitude: [null, null]", "bright, then faint")])
    name, *others = guesses.brightness
    values, is_flux = guesses.apparent(name), guesses.is_flux(name)
    bright = sharp_limit(values, upper=is_flux, is_sparse=True)
    faint, doubt = sharp_limit(values, upper=not is_flux), ""
    if faint is None:
        peak = 10 ** commonest(np.log10(values)) if is_flux else commonest(values)
        faint = float(f"{peak:.2g}" if is_flux else f"{peak:.1f}")
        doubt = "the data have no sharp edge; their counts peak here"
    elif position and _varies_in_depth(-values if is_flux else values, *position):
        doubt = "part of the sky ends short of this; give each depth under `fields`"

    columns, extra = [], []
    if others:
        columns.append(
            f"  # The selection's own band? Others: {', '.join(map(quoted, others[:8]))}"
        )
    if is_flux:
        is_line = guesses.is_line_flux(name)
        stated = guesses.unit(name)
        unit = stated or ("Jy km/s" if is_line else "")
        columns.append(_with_unit("flux", name, stated, unit))
        linear = parsed.name if (parsed := Unit.parse(unit)) else ""
        limit = f"  flux: [{written(faint, linear)}, {written(bright, linear)}]"
        doubt = "; ".join(filter(None, [doubt, "" if unit else "add the unit"]))
        if not is_line:
            extra.append(unsettled(f"band: {{wavelength: {UNKNOWN}}}", "as in 60 um"))
    else:
        columns.append(f"  magnitude: {quoted(name)}")
        columns.append(noted("  # magnitude_error: COLUMN", "corrects Eddington bias"))
        limit = f"  magnitude: [{written(bright)}, {written(faint)}]"
    order = "faint, then bright" if is_flux else "bright, then faint"
    return Lines(columns, [unsettled(limit, doubt) if doubt else noted(limit, order)], extra)


def absolute_magnitude(guesses: Guesses) -> Lines:
    """The absolute magnitude of a catalogue that has no apparent one."""
    name, *others = guesses.absolute_magnitudes
    values = guesses.catalogue.magnitudes(name)
    values = values[values < 0]
    faint = sharp_limit(values, upper=True)
    column = f"  absolute_magnitude: {quoted(name)}"
    if others:
        column = unsettled(column, f"or {', '.join(map(quoted, others[:8]))}")
    limit = f"  absolute_magnitude: [null, {written(faint or round(commonest(values), 1))}]"
    # Even a sharp edge does not show that the survey reached it at every redshift.
    advice = "a limit that is complete at every redshift, or give completeness.detection"
    return Lines([column], [unsettled(limit, advice)])


def redshifts(guesses: Guesses) -> Floats:
    """The redshifts that are not codes for none. Velocities are in km/s unless a unit is stated."""
    assert guesses.redshift is not None
    values = guesses.values(guesses.redshift)
    if _is_velocity(values):
        unit = Unit.parse(guesses.unit(guesses.redshift))
        values = values * ((unit.factor_to("km/s") if unit else None) or 1) / LIGHT_SPEED
    known = values[(values > 0) & (values < HIGHEST_LIKELY_REDSHIFT)]
    return known if len(known) else values[values > 0]


def depth(guesses: Guesses, *, by_distance: bool) -> Lines:
    """The column and range of redshift, or of distance if `by_distance`."""
    if by_distance:
        name = guesses.distance
        assert name is not None
        stated, values = guesses.unit(name), guesses.values(name)
        unit = Unit.parse(stated)
        near, far = _range(values[values > 0] * ((unit.factor_to("Mpc") if unit else None) or 1))
        columns = [_with_unit("distance", name, stated, "Mpc")]
        if guesses.redshift:
            columns.append(noted(f"  # redshift: {quoted(guesses.redshift)}", "in its place"))
        return Lines(columns, [noted(f"  distance: [{written(near)}, {written(far)}]", "in Mpc")])

    name = guesses.redshift
    assert name is not None
    column = f"  redshift: {quoted(name)}"
    if _is_velocity(guesses.values(name)):
        column = _with_unit("redshift", name, guesses.unit(name), "km/s")
    elif not guesses.is_surely_redshift(name):
        column = unsettled(column, "is this a spectroscopic redshift?")
    near, far = _range(redshifts(guesses))
    near = max(near, _NEAREST_REDSHIFT) if far > _NEAREST_REDSHIFT else near
    limit = f"  redshift: [{written(near)}, {written(far)}]"
    frame = noted("redshift_frame: heliocentric", "or convert to local_group or cmb")
    note = f"below {_NEAREST_REDSHIFT}, redshift is a poor distance"
    return Lines([column], [noted(limit, note)], [frame] if guesses.position else [])


def _is_velocity(values: Floats) -> bool:
    return bool(np.median(values[values > 0]) > HIGHEST_REDSHIFT)


def _range(values: Floats) -> tuple[float, float]:
    """The cuts at each end of positive `values`, or else round bounds on all but the last 0.1%."""
    lowest, highest = float(values.min()), float(np.quantile(values, 0.999))
    near = sharp_limit(values, upper=False, is_sparse=True) or roundest(lowest, -0.01 * lowest)
    cut = sharp_limit(values, upper=True, is_sparse=True)
    # A cut far beyond the rest bounds only outliers.
    return near, cut if cut and cut < 1.2 * highest else roundest(highest, 0.01 * highest)


def _with_unit(key: str, name: str, stated: str | None, usual: str) -> str:
    """A column with the unit that is `stated`. Otherwise the `usual` one, if any, is marked."""
    unit = stated or usual
    line = f"  {key}: {{name: {quoted(name)}, unit: {quoted(unit) if unit else UNKNOWN}}}"
    return line if stated else unsettled(line, f"the file gives no unit; {usual or 'Jy or mJy'}?")


def _varies_in_depth(faintness: Floats, ra: Floats, dec: Floats) -> bool:
    """Whether some part of the sky has none of the faintest third of the galaxies."""
    known = np.isfinite(faintness + ra + dec)
    faintness, ra, dec = faintness[known], ra[known], dec[known]
    if (count := min(len(ra) // _GALAXIES_PER_REGION, _MOST_REGIONS)) < 2:
        return False
    label = equal_area_regions(ra, dec, count).label(ra, dec)
    faint = np.bincount(label, faintness >= np.quantile(faintness, 2 / 3))
    return bool(np.any((faint == 0) & (np.bincount(label) > _GALAXIES_PER_REGION / 2)))
