"""Bootstrap errors for a bivariate fit, the marginals being refitted in each replicate."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.bivariate.fit import fit_bivariate
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.errors import FitError, attempt, required
from phistar.resampling.replicates import bootstrap_multiplicities

# If more replicates than this fail, the rest are no fair sample.
FAILURES_ALLOWED = 0.1


@dataclass(frozen=True)
class Bootstrapped[Result]:
    """A result, and the same for each replicate or else the reason that it failed."""

    best: Result
    replicates: Sequence[Result | FitError]
    fraction: float = 1.0
    """A replicate's size over the sample's: below 1 in the m-out-of-n bootstrap."""

    def size_ratio(self, result: Result) -> float:
        """The size of the data behind one of the results, over the sample's."""
        return 1.0 if result is self.best else self.fraction

    def select[Part](self, part: Callable[[Result], Part | FitError]) -> Bootstrapped[Part]:
        """One part of the result, which may fail in replicates where the rest does not."""
        best = required(part(self.best))
        parts = [each if isinstance(each, FitError) else part(each) for each in self.replicates]
        return Bootstrapped(best, parts, self.fraction)

    def deviations(self, quantity: Callable[[Result], ArrayLike]) -> Floats:
        """Each replicate's quantity less the sample's, scaled to the sample's size."""
        failures = [each for each in self.replicates if isinstance(each, FitError)]
        if len(failures) > FAILURES_ALLOWED * len(self.replicates):
            raise FitError(
                f"{len(failures)} of {len(self.replicates)} bootstrap replicates fail, so the "
                f"data cannot give an error. The first: {failures[0]}"
            )
        values = [quantity(each) for each in self.replicates if not isinstance(each, FitError)]
        return np.asarray(
            (np.array(values) - np.array(quantity(self.best))) * np.sqrt(self.fraction)
        )

    def error(self, quantity: Callable[[Result], ArrayLike]) -> Floats:
        """The standard error of any function of the result."""
        return np.asarray(self.deviations(quantity).std(axis=0, ddof=1))


def resamples(
    x: Measurements, y: Measurements, replicates: Iterable[int], *, seed: int, draws: int
) -> Iterable[tuple[Measurements, Measurements]]:
    """The galaxies of each numbered replicate."""
    for replicate in replicates:
        multiplicities = bootstrap_multiplicities(len(x), seed, replicate, draws=min(draws, len(x)))
        yield x.resampled(multiplicities), y.resampled(multiplicities)


def bootstrap_bivariate(
    x: Measurements, y: Measurements, *, replicates: int = 200, seed: int = 1, **options: Any
) -> Bootstrapped[BivariateModel]:
    """`fit_bivariate` with these options, on the sample and on resamples of its galaxies."""
    if replicates < 2:
        raise FitError(f"A bootstrap error needs at least 2 replicates, not {replicates}.")
    best = fit_bivariate(x, y, **options)
    fits = [
        attempt(fit_bivariate, *sample, **(options | {"start": best.model}))
        for sample in resamples(x, y, range(replicates), seed=seed, draws=len(x))
    ]
    return Bootstrapped(best, fits).select(lambda fit: fit.model)
