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
from phistar.display import Plotted
from phistar.errors import FitError, attempt, required
from phistar.resampling.replicates import bootstrap_multiplicities

# If more replicates than this fail, the rest are not a fair sample.
FAILURES_ALLOWED = 0.1


@dataclass(frozen=True)
class Bootstrapped[Result](Plotted):
    """A result for a sample, and the same for each of its bootstrap replicates.

    Attributes
    ----------
    best
        The result for the sample itself.
    replicates
        Each replicate's result, or the `FitError` that says why it failed.
    fraction
        A replicate's size over the sample's: below 1 in the m-out-of-n bootstrap.
    """

    best: Result
    replicates: Sequence[Result | FitError]
    fraction: float = 1.0

    def size_ratio(self, result: Result) -> float:
        """The size of the data behind `result` over the sample's: 1 for `best`, else `fraction`."""
        return 1.0 if result is self.best else self.fraction

    def select[Part](self, part: Callable[[Result], Part | FitError]) -> Bootstrapped[Part]:
        """Apply the function `part` to `best` and to each replicate that succeeded.

        A `FitError` that it returns marks a replicate as failed, and for `best` is raised.
        """
        best = required(part(self.best))
        parts = [each if isinstance(each, FitError) else part(each) for each in self.replicates]
        return Bootstrapped(best, parts, self.fraction)

    def deviations(self, quantity: Callable[[Result], ArrayLike]) -> Floats:
        """A row for each successful replicate: its `quantity` less the sample's, times √`fraction`.

        That factor scales the scatter to the sample's size. Raises `FitError` as `error` does.
        """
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
        """The bootstrap standard error of any function of the result.

        Parameters
        ----------
        quantity
            A function from one result to a number or an array, such as `lambda model: model.rho`.

        Returns
        -------
        Floats
            The standard deviation over replicates, scaled to the sample's size. It has the shape
            and unit of the quantity.

        Raises
        ------
        FitError
            If over a tenth of the replicates failed.
        """
        return np.asarray(self.deviations(quantity).std(axis=0, ddof=1))


def resamples(
    x: Measurements, y: Measurements, replicates: Iterable[int], *, seed: int, draws: int
) -> Iterable[tuple[Measurements, Measurements]]:
    """Yield `x` and `y` for each replicate number in `replicates`, drawing the same galaxies.

    Each draws `draws` galaxies with replacement, or the sample's size if that is less. The draws
    depend only on `seed` and the replicate's number.
    """
    for replicate in replicates:
        multiplicities = bootstrap_multiplicities(len(x), seed, replicate, draws=min(draws, len(x)))
        yield x.resampled(multiplicities), y.resampled(multiplicities)


def bootstrap_bivariate(
    x: Measurements, y: Measurements, *, replicates: int = 200, seed: int = 1, **options: Any
) -> Bootstrapped[BivariateModel]:
    """Fit a bivariate distribution to a sample and to bootstrap resamples of its galaxies.

    Both marginals and the copula are refitted in each replicate.

    Parameters
    ----------
    x, y
        The two quantities of the same galaxies, from `measured`.
    replicates
        The number of resamples, each as large as the sample.
    seed
        The seed of the draws.
    **options
        Passed to `fit_bivariate`.

    Returns
    -------
    Bootstrapped
        `best` is the sample's `BivariateModel`, and `error` gives the error of any function of it.

    Raises
    ------
    FitError
        If `replicates` is below 2, or the fit to the sample itself fails.
    """
    if replicates < 2:
        raise FitError(f"A bootstrap error needs at least 2 replicates, not {replicates}.")
    best = fit_bivariate(x, y, **options)
    fits = [
        attempt(fit_bivariate, *sample, **(options | {"start": best.model}))
        for sample in resamples(x, y, range(replicates), seed=seed, draws=len(x))
    ]
    return Bootstrapped(best, fits).select(lambda fit: fit.model)
