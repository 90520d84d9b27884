"""How well an estimator recovers a known input over many simulations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.errors import PhistarError


@dataclass(frozen=True)
class Recovery:
    """One parameter's estimates, set against its input."""

    input: float
    mean: float
    scatter: float
    mean_error: float
    """The mean of the quoted 1σ errors; NaN if none is quoted."""
    coverage: float
    """The fraction of the 68% intervals that hold the input; NaN if none is quoted."""
    count: int
    failed: int

    @property
    def bias(self) -> float:
        return self.mean - self.input

    @property
    def bias_error(self) -> float:
        """The standard error of the bias, from the finite number of simulations."""
        return self.scatter / float(np.sqrt(self.count))

    @property
    def bias_in_errors(self) -> float:
        return self.bias / self.mean_error

    @property
    def scatter_in_errors(self) -> float:
        return self.scatter / self.mean_error


def measure_recovery(truth: float, values: ArrayLike, errors: ArrayLike) -> Recovery:
    """Bias, scatter and coverage of one estimate and its 1σ error per simulation.

    A value of NaN or None marks a fit that failed.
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
