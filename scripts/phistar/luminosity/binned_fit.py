"""Least-squares fits of a model, averaged over each bin, to a binned luminosity function."""

from dataclasses import dataclass

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.display import Plotted
from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.debiasing import EddingtonBias
from phistar.models.base import Model
from phistar.statistics.estimate import Estimate

# With fewer galaxies, a bin's error is itself too noisy to serve as a weight.
FEWEST_IN_BIN = 5
# In dex or in slope. A parameter that is less certain than this is not measured.
LARGEST_ERROR = 2.0
MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class BinnedFit(Plotted):
    """A model fitted to a binned luminosity function.

    Attributes
    ----------
    model
        The best fit.
    chi2
        χ² at the minimum.
    freedom
        The degrees of freedom: the bins used, less the parameters.
    response
        ∂(model.vector)/∂φ, by parameter and bin, for φ in Mpc⁻³ dex⁻¹. It propagates any
        covariance of φ to the parameters.
    lf
        The binned estimate that was fitted.
    """

    model: Model
    chi2: float
    freedom: int
    response: Floats
    lf: BinnedLF

    @property
    def uncertainty(self) -> Estimate:
        """`model.vector` with its errors, from the whole covariance of φ."""
        used = self.response.any(axis=0)  # other bins may hold NaN
        return self.lf.estimate.take(used).mapped(self.response[:, used], self.model.vector)


def fit_binned(lf: BinnedLF, start: Model, bias: EddingtonBias | None = None) -> BinnedFit:
    """Fit a model to a binned luminosity function by least squares.

        χ² = Σ [(φ − ⟨φ_model⟩) / σ]²

    The model is averaged over each bin, σ is the sampling error, and only bins with five galaxies
    or more are used. A jackknife has too few regions to invert the covariance of φ, so the weights
    are diagonal. The fit's `uncertainty` follows from the whole covariance.

    Parameters
    ----------
    lf
        The binned estimate, in Mpc⁻³ dex⁻¹.
    start
        A model of the form to fit, with starting values for its parameters.
    bias
        The Eddington bias of the bins, which is then applied to the model.

    Returns
    -------
    fit
        The best model, its χ², and the response of its parameters to φ.

    Raises
    ------
    FitError
        If there are no more usable bins than parameters, or the bins do not constrain the model.
    """
    name = start.title
    used = lf.count >= FEWEST_IN_BIN
    freedom = int(used.sum()) - len(start.vector)
    if freedom < 1:
        raise FitError(
            f"A {name} fit needs more than {len(start.vector)} luminosity bins with "
            f"{FEWEST_IN_BIN} galaxies, and there are {used.sum()}."
        )
    # Cosmic variance is common to the bins, so it gives them no weight.
    phi, sigma = lf.phi[used], lf.estimate.sampling_error[used]

    def predicted(vector: Floats) -> Floats:
        model, bins = start.with_vector(vector), (lf.lower[used], lf.upper[used])
        return model.bin_average(*bins) * (bias.factor(*bins, model) if bias else 1)

    # φ spans many decades, so a fit in the logarithm comes first: it converges from far away.
    with np.errstate(over="ignore", under="ignore"):
        rough = scipy.optimize.least_squares(
            lambda vector: np.log(predicted(vector) / phi + 1e-300) * phi / sigma,
            start.vector,
            max_nfev=MAX_STEPS,
        )
        found = scipy.optimize.least_squares(
            lambda vector: (predicted(vector) - phi) / sigma, rough.x, max_nfev=MAX_STEPS
        )
    left, singular, right = np.linalg.svd(found.jac, full_matrices=False)
    if not found.success or singular.min() * LARGEST_ERROR < 1:
        raise FitError(f"The binned luminosity function does not determine a {name} function.")

    response = np.zeros((len(found.x), len(used)))
    response[:, used] = (right.T / singular) @ left.T / sigma
    return BinnedFit(start.with_vector(found.x), 2 * float(found.cost), freedom, response, lf)
