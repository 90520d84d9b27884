"""From a survey's selection to the limits and weights under which a pair of values is fitted.

A galaxy is visible in the volume V. A reference survey, whose limits are sharp in x and y, would
see it in V_ref(x, y) = min[V_x(x), V_y(y)]. With the weight w V_ref / V, and at the same fraction
of V_ref as it is of V, the galaxy is a fair draw from that survey. So the likelihood that is
conditional on the limits there is unbiased, whatever V_ref is.

V_x is the volume in which the bands that follow x would show a typical galaxy. If x or y is the
luminosity in each band that is cut, V_ref = V, and the fit is that of Sandage, Tammann & Yahil
(1979) in two dimensions: each galaxy has the limits at its own distance, and no density is assumed.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.bivariate.groups import Known, typical
from phistar.bivariate.likelihood import as_measured, gaussianise, log_selected
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.psi import BivariateLF
from phistar.display import Printed
from phistar.errors import FitError, PhistarError
from phistar.survey.completeness_limit import complete_range
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale
from phistar.survey.visibility import visibility_of

STEP = 0.01  # dex
# The edges of the shells over which the model is counted, as fractions of the whole volume.
SHELLS = np.append(0, np.geomspace(1e-12, 1, 400))
# A bright limit matters if this part of the sample lies within so many dex of what it hides.
MOST_AT_BRIGHT_END, BRIGHT_END = 0.01, 0.1
_ANY_QUANTITY = Scale("log_x", evolves=False)


class _Reference(NamedTuple):
    """V_x in Mpc³, which rises along `log_value`, and is 0 below that."""

    log_value: Floats
    volume: Floats

    def volume_at(self, value: Floats) -> Floats:
        return np.interp(np.log10(value), self.log_value, self.volume, left=0)

    def limit_at(self, volume: Floats) -> Floats:
        return 10 ** np.interp(volume, self.volume, self.log_value)


@dataclass(frozen=True)
class PairInVolume(Printed):
    """Two quantities of a survey's galaxies, ready for `fit_bivariate`. `in_volume` makes one.

    Attributes
    ----------
    kept
        Flags the galaxies that lie where the survey is complete.
    x, y
        Their values, with selection limits and weights.
    number
        Each one's w V_ref / V.
    complete
        log₁₀ of the least x and y at which the survey is complete; −∞ where it has no limit.
    shell_volume, shell_limits
        The shells of the reference survey: their volumes in Mpc³, and their limits in x and y.
    simulated
        Whether the sample is simulated.
    """

    kept: Flags
    x: Measurements
    y: Measurements
    number: Floats
    complete: tuple[float, float]
    shell_volume: Floats
    shell_limits: tuple[Known, Known]
    simulated: bool = False

    def normalised(self, model: BivariateModel) -> BivariateLF:
        """ψ in Mpc⁻³ dex⁻² from a `model` of `x` and `y`, with n = Σ number / ∫ P(selected) dV."""
        copula, marginals = as_measured(model, self.shell_limits)
        scores = map(gaussianise, self.shell_limits, marginals, strict=True)
        with np.errstate(all="ignore"):
            seen = np.nansum(np.exp(log_selected(copula, *scores)) * self.shell_volume)
        return BivariateLF(model, float(self.number.sum() / seen), self.complete[1], self.simulated)

    def resampled(self, multiplicities: Integers) -> PairInVolume:
        """The replicate that draws each galaxy, `kept` or not, `multiplicities` times."""
        times = multiplicities[self.kept]
        number = (self.number * times)[times > 0] / multiplicities.mean()
        return replace(self, x=self.x.resampled(times), y=self.y.resampled(times), number=number)


def in_volume(
    sample: Sample,
    x: Measurements,
    y: Measurements,
    *,
    complete: tuple[float | None, float | None] = (None, None),
) -> PairInVolume:
    """Give two quantities the selection limits and weights that follow from a survey's selection.

    Parameters
    ----------
    sample
        The galaxies, under any selection. Its weights replace those of `x` and `y`.
    x, y
        Two quantities of the same galaxies in the same order, from `measured`, without selection
        limits. Either, both or neither may be a luminosity by which the survey was selected.
    complete
        log₁₀ of the least x and y at which the sample is known to be complete. By default they are
        found as by `complete_range`. Galaxies below them are left out.

    Returns
    -------
    PairInVolume
        Fit its `x` and `y` jointly, and pass the model to its `normalised`.

    Raises
    ------
    PhistarError
        If the lengths differ, selection limits are given, a quantity with upper or lower limits is
        said to be complete, or a bright limit cuts through the sample.
    FitError
        If too few galaxies lie where the survey is complete.
    """
    axes = x, y
    for data, least in zip(axes, complete, strict=True):
        if len(data) != len(sample):
            raise PhistarError(f"{data.name!r} has {len(data)} values for {len(sample)} galaxies.")
        if data.selection_limit is not None:
            raise PhistarError(f"The survey gives {data.name!r} its selection limit: leave it out.")
        if least is not None and data.is_limit.any():
            raise PhistarError(
                f"{data.name!r} has limits, so it cannot be cut where it is complete."
            )
    references = [
        _reference(sample, data, bands, least) if bands or least is not None else None
        for data, bands, least in zip(axes, _bands_by_axis(sample, axes), complete, strict=True)
    ]
    whole = min((each.volume[-1] for each in references if each), default=sample.vmax.max())
    volume = np.full(len(sample), whole)
    for data, reference in zip(axes, references, strict=True):
        volume = np.minimum(volume, reference.volume_at(data.value)) if reference else volume
    kept = (volume > 0) & (sample.vmax > 0)
    if not kept.any():
        raise FitError(f"The survey is nowhere complete in {x.name!r} and {y.name!r}.")
    ratio = volume[kept] / sample.vmax[kept]
    nearer = sample.visibility.clipped(0, sample.redshift).integral(sample.selection.volume)[kept]
    number, middle = sample.weight[kept] * ratio, whole * np.sqrt(SHELLS[1:] * SHELLS[:-1])

    def selected(data: Measurements, reference: _Reference | None) -> tuple[Measurements, Known]:
        data = data.subset(kept).weighted(number)
        if reference:
            limit = np.minimum(reference.limit_at(nearer * ratio), data.value)
            data = replace(data, selection_limit=limit)
        in_shells = reference.limit_at(middle) if reference else None
        return data, typical(data)._replace(truncation=in_shells)

    (x, x_shells), (y, y_shells) = map(selected, axes, references, strict=True)
    low_x, low_y = (float(each.log_value[0]) if each else -np.inf for each in references)
    shells = whole * np.diff(SHELLS), (x_shells, y_shells)
    return PairInVolume(kept, x, y, number, (low_x, low_y), *shells, sample.selection.simulated)


def _bands_by_axis(sample: Sample, axes: tuple[Measurements, ...]) -> list[set[int]]:
    """Each band that is cut goes to the quantity that follows it best, of those without limits."""
    found: list[set[int]] = [set(), set()]
    known = [axis for axis, data in enumerate(axes) if not data.is_limit.any()]
    for band in sample.selection.bands_cut if known else ():
        level = sample.levels()[band]
        likeness = [np.corrcoef(level, np.log(axes[axis].value))[0, 1] for axis in known]
        found[known[int(np.argmax(likeness))]].add(band)
    return found


def _reference(
    sample: Sample, data: Measurements, bands: set[int], least: float | None
) -> _Reference:
    log_value = np.log10(data.value)
    selection = sample.selection.only_in(bands)
    low, high = complete_range(
        replace(sample, selection=selection).with_quantity(log_value, _ANY_QUANTITY)
    )
    offset = log_value - sample.log_luminosity
    if np.ptp(offset) < STEP:
        low = max(low, offset.min() + selection.luminosity_cut[0])
    if low < high and np.mean(log_value > high - BRIGHT_END) > MOST_AT_BRIGHT_END:
        raise PhistarError(
            f"The survey's bright limit hides galaxies with log₁₀ {data.name!r} above {high:.2f}, "
            "which a fit per volume cannot allow for. Widen the range of redshift."
        )
    low = max(low, log_value.min() - 10) if least is None else least
    grid = np.arange(low, max(low, log_value.max()) + 1, STEP)
    levels = [np.polyval(np.polyfit(log_value, each, 1), grid) for each in sample.levels()]
    mean_bands = [
        replace(each, k_coefficients=each.k_coefficients.mean(axis=0, keepdims=True))
        for each in sample.bands
    ]
    volume = visibility_of(selection, mean_bands, levels).integral(selection.volume)
    return _Reference(grid, np.maximum.accumulate(volume))
