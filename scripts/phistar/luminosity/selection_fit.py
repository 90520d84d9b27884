"""A smooth form for the selection function (Wang & Rowan-Robinson 2010, Eq. 16)."""

from dataclasses import dataclass

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.display import Plotted
from phistar.errors import FitError
from phistar.luminosity.selection_function import StepwiseSelection
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate

SHAPE_PARAMETERS = 4


@dataclass(frozen=True)
class DoublePowerLaw:
    """The selection function S = ψ z^−α [1 + (z/z*)^γ]^(−β/γ), in Mpc⁻³.

    Attributes
    ----------
    alpha, beta
        The logarithmic slope is −α well below z*, and −(α + β) well above it.
    gamma
        The sharpness γ of the turnover.
    z_star
        The redshift z* of the turnover.
    psi
        The normalisation ψ, in Mpc⁻³.
    """

    alpha: float
    beta: float
    gamma: float
    z_star: float
    psi: float = 1.0

    def ln_density(self, redshift: Floats) -> Floats:
        """ln S at `redshift`, for S in Mpc⁻³."""
        turn = np.logaddexp(0, self.gamma * np.log(redshift / self.z_star)) / self.gamma
        return np.asarray(np.log(self.psi) - self.alpha * np.log(redshift) - self.beta * turn)

    def slope(self, redshift: Floats) -> Floats:
        """d ln S / d ln z at `redshift`."""
        return np.asarray(-self.alpha - self.beta / (1 + (self.z_star / redshift) ** self.gamma))


@dataclass(frozen=True)
class SelectionFit(Plotted):
    """A double power law fitted to a stepwise selection function.

    Attributes
    ----------
    model
        The best fit.
    uncertainty
        α, β, γ, z* and ψ (Mpc⁻³), with their errors. Those are NaN if the fit reached a bound or
        did not converge.
    chi_square
        χ² of the slopes at the minimum.
    degrees_of_freedom
        The number of redshift bins, less four.
    stepwise
        The estimate that was fitted.
    """

    model: DoublePowerLaw
    uncertainty: Estimate
    chi_square: float
    degrees_of_freedom: int
    stepwise: StepwiseSelection


def fit_selection(stepwise: StepwiseSelection) -> SelectionFit:
    """Fit a `DoublePowerLaw` to a stepwise selection function.

    The shape minimises χ² between the stepwise slopes, with their Poisson errors, and the model's
    mean slope in each bin. ψ makes ∫ S dV equal the weighted number of galaxies.

    The parameters are strongly degenerate. An exponential cut-off, as in a Schechter function, is
    the limit of large β and z*, so the search is bounded. A fit that ends on a bound still gives a
    good curve, but has no errors.

    Parameters
    ----------
    stepwise
        The result of `stepwise_selection`.

    Returns
    -------
    fit
        The model S(z) in Mpc⁻³, the errors of its parameters, and χ².

    Raises
    ------
    FitError
        If there are fewer than five redshift bins.

    References
    ----------
    Wang & Rowan-Robinson (2010), Eqs. 16 and 17.
    """
    edges, error = stepwise.edges, stepwise.estimate.error_from("poisson")[:-1]
    if len(error) <= SHAPE_PARAMETERS:
        raise FitError(
            f"the galaxies fill {len(error)} redshift bins: too few to fit a selection function"
        )

    def shaped(shape: Floats) -> DoublePowerLaw:
        alpha, beta, gamma, ln_z_star = shape.tolist()
        return DoublePowerLaw(alpha, beta, gamma, float(np.exp(ln_z_star)))

    def residuals(shape: Floats) -> Floats:
        mean_slope = np.diff(shaped(shape).ln_density(edges)) / np.diff(np.log(edges))
        return np.asarray((mean_slope - stepwise.slope) / error)

    def fields(vector: Floats) -> Floats:
        model = shaped(vector[:-1])
        psi = np.exp(vector[-1]) / stepwise.cone.count(model.ln_density)
        return np.array([model.alpha, model.beta, model.gamma, model.z_star, psi])

    typical = np.average(np.log(edges[1:]), weights=stepwise.count)
    bounds = [-3, 0, 0.3, typical - 4], [5, 100, 10, typical + 4]
    best = scipy.optimize.least_squares(residuals, [1, 4, 2, typical], bounds=bounds)
    vector = np.append(best.x, np.log(stepwise.total))

    uncertainty = Estimate(fields(vector))
    if best.success and np.abs(best.x - np.array(bounds)).min() > 0.01:
        response = np.zeros((len(vector), len(error) + 1))
        response[:-1, :-1] = np.linalg.pinv(best.jac) / error
        response[-1, -1] = 1
        uncertainty = stepwise.estimate.mapped(jacobian(fields, vector) @ response, fields(vector))
    model = DoublePowerLaw(*uncertainty.value.tolist())
    return SelectionFit(model, uncertainty, 2 * best.cost, len(error) - SHAPE_PARAMETERS, stepwise)
