"""Detection of a cut in luminosity, as opposed to a natural lack of faint or bright galaxies."""

from collections.abc import Callable

import numpy as np

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.models.base import Model
from phistar.survey.completeness_limit import complete_range, volume_at
from phistar.survey.sample import Sample

# Both must be exceeded: the first allows for chance, and the second for a model's poor fit.
MOST_MISSING, MAX_FRACTION_MISSING = 15, 0.005
GALAXIES_TRIED, POINTS = 2000, 32

Within = Callable[[Floats], Floats]


class CutOffError(FitError):
    """The sample appears to have been cut in luminosity.

    `ends` are the faint and bright cuts in log luminosity (dex); infinite where there is none.
    """

    def __init__(self, message: str, ends: Floats) -> None:
        super().__init__(message)
        self.ends = ends

    def __reduce__(self) -> tuple[type[CutOffError], tuple[str, Floats]]:
        return CutOffError, (str(self), self.ends)


def require_uncut(
    sample: Sample,
    model: Model,
    bounds: tuple[float, float] | None,
    *,
    advice: str,
    within: Within | None = None,
) -> None:
    """Raise `CutOffError` if `model` expects many galaxies beyond the faintest or the brightest.

    Only log luminosities within `bounds` (dex) count. Under a common limit, the expectation is
    taken at the galaxies' own redshifts, so clustering does not enter. Otherwise it comes from
    `within`, the density-weighted volume out to a redshift. `advice` ends the error's message.
    """
    x, scale = sample.log_luminosity, sample.selection.scale
    low, high = bounds or (-np.inf, np.inf)
    high = high if np.isfinite(high) else x.max() + 1
    fitted = np.flatnonzero((x >= low) & (x <= high))
    # The margin keeps the outermost galaxies within a range that is made from these.
    ends = np.array([x[fitted].min() - 1e-6, x[fitted].max() + 1e-6])
    some = sample.subset(fitted[:: len(fitted) // GALAXIES_TRIED + 1])
    if sample.beyond_common_limit:
        fractions = _by_volume(
            some,
            model,
            np.clip([low, high], *complete_range(sample)),
            ends,
            within or sample.selection.volume,
        )
    else:
        faint, bright = np.clip(some.luminosity_limits(), low, high)
        possible = model.integral(faint, bright)
        beyond = (
            model.integral(faint, np.maximum(faint, ends[0])),
            model.integral(np.minimum(bright, ends[1]), bright),
        )
        fractions = np.mean(beyond / np.where(possible > 0, possible, np.inf), axis=1)
    if np.any(is_cut := fractions > max(MAX_FRACTION_MISSING, MOST_MISSING / len(fitted))):
        end, missing = scale.to_user(ends[fractions.argmax()]), fractions.max() * len(fitted)
        raise CutOffError(
            f"the galaxies end at {scale.name} = {end:.2f}, but the fit expects {missing:.0f} "
            f"beyond. If that is a cut, {advice}",
            np.where(is_cut, ends, [-np.inf, np.inf]),
        )


def _by_volume(
    sample: Sample, model: Model, bounds: Floats, ends: Floats, within: Within
) -> Floats:
    """The numbers expected beyond the two `ends`, over that between them."""
    low, high = np.clip(bounds, ends[0] - 1, ends[1] + 1)
    breaks = np.clip([low, *ends, high], low, high)
    x = breaks[:-1, None] + np.diff(breaks)[:, None] * (np.arange(POINTS) + 0.5) / POINTS
    number = np.diff(breaks) * (model(x) * volume_at(sample, x, within)).sum(axis=1)
    return np.asarray(number[[0, 2]] / number.sum())
