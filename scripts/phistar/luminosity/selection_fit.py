"""A smooth form for the selection function (Wang & Rowan-Robinson 2010, Eq. 16)."""

from dataclasses import dataclass

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.selection_function import StepwiseSelection
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate

SHAPE_PARAMETERS = 4


@dataclass(frozen=True)
class DoublePowerLaw:
    """S = ψ z^−α [1 + (z/z*)^γ]^(−β/γ), in Mpc⁻³."""

    alpha: float
    beta: float
    gamma: float
    z_star: float
    psi: float = 1.0

    def ln_density(self, redshift: Floats) -> Floats:
        turn = np.logaddexp(0, self.gamma * np.log(redshift / self.z_star)) / self.gamma
        return np.asarray(np.log(self.psi) - self.alpha * np.log(redshift) - self.beta * turn)

    def slope(self, redshift: Floats) -> Floats:
        """d ln S / d ln z."""
        return np.asarray(-self.alpha - self.beta / (1 + (self.z_star / redshift) ** self.gamma))


@dataclass(frozen=True)
class SelectionFit:
    """`uncertainty` follows the model's fields. Its errors are NaN if the fit ran into a bound."""

    model: DoublePowerLaw
    uncertainty: Estimate
    chi_square: float
    degrees_of_freedom: int


def fit_selection(stepwise: StepwiseSelection) -> SelectionFit:
    """Minimise χ² of the slopes, and take ψ from the number of galaxies (Eq. 17).

    The parameters are strongly degenerate. An exponential cut-off, as in a Schechter function, is
    the limit of large β and z*, so the search is bounded: the curve is then right all the same.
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
    return SelectionFit(model, uncertainty, 2 * best.cost, len(error) - SHAPE_PARAMETERS)
