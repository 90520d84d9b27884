"""How well an estimator recovers a known input over many simulations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.errors import PhistarError


@dataclass(frozen=True)
class Recovery:
    """One parameter's estimates over many simulations, compared with its input, in its own unit.

    Attributes
    ----------
    input
        The true value.
    mean, scatter
        The mean and the sample standard deviation of the estimates.
    mean_error
        The mean of the quoted 1σ errors; NaN if none is quoted.
    coverage
        The fraction of the 68% intervals that hold the input; NaN if none is quoted.
    count, failed
        The numbers of simulations that gave an estimate, and that gave none.
    """

    input: float
    mean: float
    scatter: float
    mean_error: float
    coverage: float
    count: int
    failed: int

    @property
    def bias(self) -> float:
        """The mean estimate less the input."""
        return self.mean - self.input

    @property
    def bias_error(self) -> float:
        """The standard error of the bias, from the finite number of simulations."""
        return self.scatter / float(np.sqrt(self.count))

    @property
    def bias_in_errors(self) -> float:
        """The bias, in units of the mean quoted error."""
        return self.bias / self.mean_error

    @property
    def scatter_in_errors(self) -> float:
        """The scatter over the mean quoted error; near 1 if the errors are right."""
        return self.scatter / self.mean_error


def measure_recovery(truth: float, values: ArrayLike, errors: ArrayLike) -> Recovery:
    """The bias, scatter and coverage of `values` about `truth`, given their 1σ `errors`.

    There is one value for each simulation, and NaN or None marks a fit that failed. Raises
    `PhistarError` if fewer than two succeeded.
    """
    value, error = np.asarray(values, dtype=float), np.asarray(errors, dtype=float)
    fitted = np.isfinite(value)
    if fitted.sum() < 2:
        raise PhistarError(
            f"Only {fitted.sum()} of {value.size} simulations gave an estimate; a scatter needs 2."
        )
    quoted = fitted & np.isfinite(error)
    return Recovery(
        input=float(truth),
        mean=float(value[fitted].mean()),
        scatter=float(value[fitted].std(ddof=1)),
        mean_error=float(error[quoted].mean()) if quoted.any() else np.nan,
        coverage=float(np.mean((np.abs(value - truth) <= error)[quoted]))
        if quoted.any()
        else np.nan,
        count=int(fitted.sum()),
        failed=int((~fitted).sum()),
    )
