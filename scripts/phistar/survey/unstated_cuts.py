"""One comparison of a sample with what its stated selection predicts, in flux, redshift and sky.

A mistake leaves some part of the survey all but empty. It is refused if neither chance nor
clustering could have done that, and if it would move a result by more than its error. A gradual
loss gets a notice.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.errors import notify
from phistar.settings.checks import Check, refuse
from phistar.statistics.edges import SPACINGS, borders, roundest, sharp_limit
from phistar.survey.depth import STRAY_FRACTION, shallow_parts
from phistar.survey.fields import Limit
from phistar.survey.footprint import SQUARE_DEGREES
from phistar.survey.prediction import SUBSTITUTIONS, Prediction, in_units, nearly_empty, spread_of
from phistar.survey.sample import Sample

FEWEST_GALAXIES = 10
# "All but empty": the part of the predicted galaxies that strays may make up.
EMPTY = 0.1
# A part that is less likely than this to be so empty is a mistake. The chances on the sky are
# overstated, and those in redshift are understated, since the emptiest of many ranges is taken.
UNLIKELY_IN_FLUX, UNLIKELY_DEPTH, UNLIKELY_HOLES, UNLIKELY_GAP = 3e-5, 1e-3, 1e-2, 3e-4
# M galaxies missing at a flux limit move the fit's shape by about M / (1.2 √N) errors.
HARM_IN_FLUX = 1.2
# Next to a cut, galaxies have at least this part of their predicted density; a tail has less.
SHARP, NEIGHBOURS = 0.15, 30
GRADUAL_SIGMAS = 4
# Shallow regions are among those compared with, which can shrink a loss by this factor.
DILUTION = 4


class Mistake(NamedTuple):
    """What a `check` found: the `cause` in words, with the line that mends it."""

    check: Check
    cause: str


def check_selection(
    sample: Sample,
    what: str,
    skipped: Collection[Check],
    by_field: Mapping[str, Collection[Check]] | None = None,
    *,
    samples: int = 1,
) -> None:
    """Refuse a `sample`, which messages call `what`, if it contradicts its selection.

    The checks that are `skipped` are not made; `by_field` replaces them in the fields that it
    names. If as many as `samples` of one survey are checked, they share the chance that one seems
    uneven in depth by accident.
    """
    checks = (
        ("flux_limit", partial(_depth_over_sky, unlikely=UNLIKELY_DEPTH / samples)),
        *_COMPARISONS,
    )
    for sector, field in enumerate(sample.selection.sector_names):
        own = (by_field or {}).get(field, skipped)
        comparisons = [each for name, each in checks if name not in own]
        if not comparisons or np.count_nonzero(sample.sector == sector) < FEWEST_GALAXIES:
            continue
        prediction, subject = Prediction(sample, sector), f"{what}, in {field}," if field else what
        for compare in comparisons:
            for check, cause in compare(prediction):
                refuse(own, check, f"{subject} {cause}")
        if "flux_limit" not in own:
            _notice_gradual_loss(prediction, subject)


def _depth_over_sky(prediction: Prediction, unlikely: float) -> Iterator[Mistake]:
    """At a given redshift, each part of the sky should have galaxies as faint as the others'."""
    fields = prediction.sample.selection.all_fields
    if prediction.cell is None or any(each.detection or each.limits[1:] for each in fields):
        return
    for part in shallow_parts(prediction):
        if part.chance < unlikely and DILUTION * part.missing > HARM_IN_FLUX * prediction.noise:
            line = _limits_line(prediction, part.log_flux)[1]
            yield Mistake(
                "flux_limit",
                f"is less deep over about {part.share:.0%} of its area than elsewhere. "
                "Describe each part under `fields`, as in "
                f"`fields: {{shallow: {{footprint: …, {line}}}, deep: {{footprint: …}}}}`",
            )


def _ends_in_flux(prediction: Prediction) -> Iterator[Mistake]:
    """Galaxies should reach each limit, as often as their volumes do."""
    sample = prediction.sample
    limits = [limit for field in sample.selection.all_fields for limit in field.limits]
    for band in sorted({limit.band for limit in limits}):
        log_flux = sample.bands[band].log_flux
        ends = [(1, 0), (1, int(STRAY_FRACTION * len(sample))), (-1, 0)][: 2 if band else 3]
        for sign, strays in dict.fromkeys(ends):
            last = min(strays + 20, len(sample) - 1)
            outer = np.argpartition(sign * log_flux, last)[: last + 1]
            edge = _beyond(sign * log_flux, strays)
            limit = Limit(band, faint=edge) if sign > 0 else Limit(band, bright=-edge)
            missing = prediction.scaled(prediction.fraction_beyond(limit))
            expected = missing / sample.weight[outer].mean()
            is_empty = expected > max(-np.log(UNLIKELY_IN_FLUX), (strays + 1) / EMPTY)
            if is_empty and missing > HARM_IN_FLUX * prediction.noise:
                yield Mistake("flux_limit", _flux_cause(prediction, band, sign, strays, missing))


def _beyond(values: Floats, strays: int) -> float:
    """The least of the `values` but for some `strays`, less a step if they are rounded."""
    edge = float(np.partition(values, strays)[strays])
    larger = values[values > edge]
    is_rounded = np.count_nonzero(values == edge) > 1 and len(larger)
    return 2 * edge - float(larger.min()) if is_rounded else edge


def _flux_cause(prediction: Prediction, band: int, sign: int, strays: int, missing: float) -> str:
    sample, count = prediction.sample, f"where its limits predict {missing:,.0f}"
    if band:
        name = sample.bands[band].label
        return f"has no galaxies near its limit in {name}, {count}. Narrow that limit to the data"
    end, line = _limits_line(prediction, sample.log_flux, sign, strays)
    amount, side = "almost no" if strays else "no", "fainter" if sign > 0 else "brighter"
    other = (
        ", or give a deeper part under `fields`"
        if strays
        else ", or leave out a cut that does this"
    )
    return f"has {amount} galaxies {side} than {end}, {count}. Write `{line}`{other}"


def _limits_line(
    prediction: Prediction, log_flux: Floats, sign: int = 1, strays: int = 0
) -> tuple[str, str]:
    """Where `log_flux` ends on the faint (`sign` 1) or bright side, and the line that says so."""
    selection = prediction.sample.selection
    band, is_upper = selection.band, selection.band.is_magnitude == (sign > 0)
    ordered = band.to_user(sign * np.sort(sign * log_flux)[strays:])
    end = sharp_limit(band.to_user(log_flux), upper=is_upper, is_sparse=sign < 0)
    if end is None or abs(end - ordered[0]) > abs(ordered[len(ordered) // 4] - ordered[0]):
        near = min(20, len(ordered) - 1)
        end = roundest(ordered[0], SPACINGS * (ordered[0] - ordered[near]) / near / 2)
    own = selection.all_fields[0].limits[0]
    other = own.bright if sign > 0 else own.faint
    unit = "" if band.is_magnitude else f" {band.unit}"
    pair = [
        f"{end:.6g}{unit}",
        f"{band.to_user(other):.6g}{unit}" if np.isfinite(other) else "null",
    ]
    key = "absolute_magnitude" if band.is_absolute else "magnitude" if band.is_magnitude else "flux"
    return (
        f"{end:.6g} {band.unit}",
        f"limits: {{{key}: [{', '.join(pair[:: -1 if is_upper else 1])}]}}",
    )


def _holes_in_sky(prediction: Prediction) -> Iterator[Mistake]:
    """No more cells should be empty, at any size, than clustering empties."""
    some, cells = prediction.on_sky, prediction.cells
    while prediction.cell is not None and cells >= 4:
        counts = in_units(prediction.coarser(cells), some.weight, cells)
        # What all cells have in common empties none of them.
        own, common = (prediction.typical_variance(some.distance, part) for part in (1 / cells, 1))
        typical, variance = _spread_with_voids(counts, prediction.clustering[1] * (own - common))
        empty = np.count_nonzero(counts <= EMPTY * typical)
        # Cells on the border are only partly empty, and add about half as much again.
        if 1.5 * empty / cells > prediction.amplitude_error:
            each = _chance_of_void(EMPTY * typical, typical, variance)
            # Voids span neighbouring cells, so only every second one counts.
            if (
                scipy.special.betainc((empty + 1) / 2, (cells - empty) / 2 + 1, each)
                < UNLIKELY_HOLES
            ):
                area, filled = prediction.footprint.area * SQUARE_DEGREES, counts.mean() / typical
                filled = min(filled, 1 - empty / cells)
                yield Mistake(
                    "empty_footprint",
                    f"leaves about {1 - filled:.0%} of the footprint's {area:.5g} deg² empty. Give "
                    "the sky that was observed as the `footprint`: `phistar init` drafts it, and "
                    f"`footprint: {{area: {filled * area:.3g} deg2}}` is roughly its area",
                )
                return
        cells //= 2


def _spread_with_voids(counts: Floats, modelled: float) -> tuple[float, float]:
    """The typical count in a cell, and a safe relative variance that is at least that `modelled`.

    Leaving out every empty cell would halve the variance where cells hold few galaxies, and their
    voids would then pass for holes. So those that the variance itself explains are put back.
    """
    voids = 0.0
    for _ in range(SUBSTITUTIONS):
        typical, variance = spread_of(counts, voids)
        variance = max(1.5 * variance, modelled)
        voids = _chance_of_void(nearly_empty(counts), typical, variance)
    return typical, variance


def _gaps_in_redshift(prediction: Prediction) -> Iterator[Mistake]:
    """No range of redshift should be emptier than a void of its size can be."""
    sample = prediction.sample
    near, far = sample.selection.redshift_range
    z = np.r_[near, np.sort(sample.redshift), far]
    predicted, steps = prediction.within(z) * len(sample) / prediction.total, np.diff(z)
    # Redshifts that are rounded leave gaps of one step.
    narrowest = 3 * np.median(steps[steps > 0])
    for strays in dict.fromkeys((0, int(STRAY_FRACTION * len(sample)))):
        gaps = predicted[strays + 1 :] - predicted[: -strays - 1]
        for first in dict.fromkeys((0, len(gaps) - 1, 1 + int(gaps[1:-1].argmax()))):
            last, side = first + strays + 1, NEIGHBOURS + strays
            before, after = max(first - side, 0), min(last + side, len(z) - 1)
            beside = predicted[after] - predicted[before] - gaps[first]
            contrast = (after - before - strays - 1) / max(beside, 1e-9)
            is_harmful = gaps[first] > len(sample) * prediction.amplitude_error
            if not is_harmful or contrast < SHARP or z[last] - z[first] < narrowest:
                continue
            expected = gaps[first] * min(contrast, len(sample) / max(len(sample) - gaps[first], 1))
            if after == len(z) - 1:
                expected = min(expected, _tail_beyond(predicted[: first + 1], side))
            places = np.interp(np.linspace(predicted[first], predicted[last], 32), predicted, z)
            variance = (
                prediction.radial_variance(sample.selection.distances.comoving(places)) + 1 / side
            )
            if (
                strays < EMPTY * expected
                and _chance_of_void(strays, expected, variance) < UNLIKELY_GAP
            ):
                yield Mistake("redshift_limit", _redshift_cause(sample, z, first, last, expected))


def _tail_beyond(predicted: Floats, side: int) -> float:
    """The galaxies that would lie beyond the last, if their density went on falling exponentially.

    `predicted` is the number predicted within each galaxy. The slope is that from the last 5 ×
    `side` galaxies to the last `side`.
    """
    inner, middle, outer = predicted[
        np.maximum(len(predicted) - 1 - np.array([5 * side, side, 0]), 0)
    ]
    wider = min(4 * side, len(predicted) - 1 - side)
    if middle <= inner or (fall := wider / (middle - inner) * (outer - middle) / side) <= 1:
        return np.inf
    return float(side / np.expm1(np.log(fall) * 2 * (outer - middle) / (outer - inner)))


def _redshift_cause(sample: Sample, z: Floats, first: int, last: int, expected: float) -> str:
    distances = sample.selection.distances
    key, name, values = "redshift", "z", z
    if distances.is_euclidean:
        key, name, values = "distance", "D/Mpc", distances.comoving(z)
    low, high = _last_of(values[: first + 1]), -_last_of(-values[last:][::-1])
    nearer, farther = f"[{values[0]:.6g}, {low:.6g}]", f"[{high:.6g}, {values[-1]:.6g}]"
    line = (
        f"fields: {{near: {{limits: {{{key}: {nearer}}}}}, far: {{limits: {{{key}: {farther}}}}}}}"
    )
    if first == 0 or last == len(z) - 1:
        line = f"limits: {{{key}: {nearer if first else farther}}}"
    return (
        f"has {'almost no' if last > first + 1 else 'no'} galaxies at {name} = {low:.6g} to "
        f"{high:.6g}, where its limits predict {expected:,.0f}. Write `{line}`, or replace a cut "
        "that does this by an analysis's `redshift`"
    )


def _last_of(ascending: Floats) -> float:
    """The roundest number at which the values may have been cut; if they tie, half a step on."""
    last = ascending[-20:]
    if len(last) > 1 and last[-1] == last[-2]:
        return float(borders(ascending)[-1])
    return roundest(last[-1], SPACINGS * (last[-1] - last[0]) / len(last))


def _chance_of_void(seen: float, expected: float, variance: float) -> float:
    """P(count ≤ `seen`) for a density of that relative `variance`: the negative binomial."""
    shape = 1 / max(variance, 1e-9)
    return float(scipy.special.betainc(shape, np.floor(seen) + 1, shape / (shape + expected)))


def _notice_gradual_loss(prediction: Prediction, subject: str) -> None:
    some, band = prediction.predicting, prediction.sample.selection.band
    levels = np.unique(some.log_flux)
    if len(levels) < 2 * FEWEST_GALAXIES:
        return
    place = np.clip(np.searchsorted(levels, np.quantile(some.log_flux, 0.1)), 1, len(levels) - 1)
    edge = float(levels[place - 1 : place + 1].mean())
    fraction = np.nan_to_num(prediction.fraction_beyond(Limit(0, faint=edge)))
    is_faint = some.log_flux < edge
    seen, expected = some.weight @ is_faint, some.weight @ fraction
    if expected - seen > GRADUAL_SIGMAS * np.sqrt(expected * some.weight[is_faint].mean()):
        notify(
            "gradual_loss",
            f"{subject} has {1 - seen / expected:.0%} fewer galaxies fainter than "
            f"{band.apparent(edge)} than its brighter ones predict. It may be incomplete near its "
            "limit, which makes the faint slope too shallow. Try a brighter limit, or describe the "
            "loss under `completeness`",
        )


_COMPARISONS = (
    ("flux_limit", _ends_in_flux),
    ("empty_footprint", _holes_in_sky),
    ("redshift_limit", _gaps_in_redshift),
)
