"""How well a model fits, and how models rank against each other."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.display import Tabulated, brief, to_table
from phistar.errors import FitError, attempt
from phistar.luminosity.maximum import Maximum, climb, slope_and_curvature, whitening
from phistar.luminosity.objective import STEP, Objective, Part, responses
from phistar.luminosity.own_model import Kind
from phistar.luminosity.parametric import ParametricFit

FEWEST_IN_BIN, MOST_BINS = 20, 10
# A departure of which the model's parameters can mimic all but this part tests nothing.
LEAST_NEW = 0.02


class Goodness(NamedTuple):
    """A fit's χ², its degrees of `freedom`, and the chance of a larger one; NaN with no freedom."""

    chi_square: float
    freedom: int
    p_value: float

    def __repr__(self) -> str:
        return brief(self)

    def to_table(self) -> Any:
        """These values as an astropy table. A named tuple cannot inherit from `Tabulated`."""
        return to_table(self)


class Ranking(NamedTuple):
    """A model's free `parameters`, ln L, and criteria: each is −2 ln L and a penalty."""

    parameters: int
    ln_likelihood: float
    aic: float
    bic: float


class Rankings(Tabulated, dict[str, Ranking | FitError]):
    """Each model's `Ranking`, or why its fit failed, by its label and with the best first."""

    simulated = False


def goodness_of_fit(fit: ParametricFit) -> Goodness:
    """Test whether the galaxies depart from a fit.

        χ² = Uᵀ C⁻¹ U

    U is the slope of ln L with respect to departures of ln φ that are piecewise linear in x and,
    for a model that evolves, in z and in the slope at each z. Each piece holds twenty galaxies or
    more. C is the covariance of U, from shot noise with the weights and from clustering.

    Parameters
    ----------
    fit
        From `fit_sty`, `fit_poisson`, `fit_with_volumes` or `fit_evolving`.

    Returns
    -------
    goodness
        χ², its degrees of freedom, and its p-value.

    References
    ----------
    Rao (1948); Neyman (1937).
    """
    objective, vector, data = fit.maximum.objective, fit.maximum.vector, fit.data
    [part], size = objective.parts, len(vector)
    likelihood = part.likelihood
    ln_phi = np.maximum(objective.ln_phi(part, vector), -1e4)
    changes = np.vstack([_changes_of_model(fit), _departures(fit)])

    def ln_likelihood(amounts: Floats) -> Floats:
        total, expected = likelihood.totals(ln_phi + amounts @ changes)
        return np.asarray((total - expected) / objective.mean_weight)

    with np.errstate(all="ignore"):
        score, mean = responses(likelihood, ln_phi + STEP * changes, ln_phi - STEP * changes)
        sigma = np.maximum(np.diag(objective.spread(part, score)), 1) ** -0.5
        slope, curvature = slope_and_curvature(ln_likelihood, 0 * sigma, np.diag(sigma))
    mimicked = np.linalg.lstsq(curvature[:size, :size], curvature[:size, size:])[0]
    residual = np.hstack([-mimicked.T, np.eye(len(sigma) - size)])
    novelty, directions = np.linalg.eigh(residual @ curvature @ residual.T)
    if not (is_new := novelty > LEAST_NEW).any():
        return Goodness(np.nan, 0, np.nan)
    residual = (directions[:, is_new] / np.sqrt(novelty[is_new])).T @ residual
    slope, score, mean = residual @ slope, residual * sigma @ score, residual * sigma @ mean

    # The model gives U unit variance. The galaxies only say by what factor it exceeds that.
    strengths, directions = np.linalg.eigh(objective.spread(part, score))
    evening = (
        directions / np.sqrt(np.maximum(strengths, 1e-9)) @ directions.T / objective.mean_weight
    )
    modes = data.estimate(slope, data.influences(likelihood, evening @ score, evening @ mean)).modes
    covariance = sum(each.T @ each for source, each in modes.items() if source != "resampling")
    if "resampling" in modes and not (data.is_conditional or data.volumes):
        # Structure within the regions. There are too few of them for more than the variances.
        excess = (modes["resampling"] ** 2).sum(axis=0) - (modes["poisson"] ** 2).sum(axis=0)
        covariance += np.diag(np.maximum(excess, 0))
    chi_square = float(slope @ np.linalg.lstsq(covariance, slope)[0])
    return Goodness(chi_square, len(slope), float(scipy.special.chdtrc(len(slope), chi_square)))


def _changes_of_model(fit: ParametricFit) -> Floats:
    """What the fit's own parameters can do to ln φ, at the likelihood's nodes."""
    objective, vector = fit.maximum.objective, fit.maximum.vector
    shifts = STEP * whitening(objective, vector, ridge=1e-9).T
    with np.errstate(all="ignore"):
        above, below = (
            objective.ln_phi(objective.parts[0], vector + sign * shifts) for sign in (1, -1)
        )
        return np.nan_to_num((above - below) / (2 * STEP)).clip(-1e3, 1e3)


def _departures(fit: ParametricFit) -> Floats:
    [(likelihood, form)], redshift = fit.maximum.objective.parts, fit.data.redshift
    x = fit.data.x[likelihood.used]
    if not form.evolves or redshift is None:
        return _hats(x, likelihood.x)
    by_redshift = _hats(redshift[likelihood.used], np.asarray(likelihood.z))
    typical = np.polyval(np.polyfit(redshift[likelihood.used], x, 2), likelihood.z)
    return np.vstack([_hats(x, likelihood.x), by_redshift, by_redshift * (likelihood.x - typical)])


def _hats(values: Floats, nodes: Floats) -> Floats:
    """At the `nodes`, functions that each rise to 1 at one knot among the `values`."""
    ordered = np.sort(values[:: len(values) // 50_000 + 1])
    inner = ordered[np.array([1, -1]) * min(FEWEST_IN_BIN, len(ordered) // 2)]
    knots = [ordered[0]]
    for knot in np.linspace(inner[0], inner[1], MOST_BINS - 1):
        if np.diff(np.searchsorted(ordered, [knots[-1], knot]))[0] >= FEWEST_IN_BIN:
            knots.append(knot)
    knots.append(ordered[-1])
    return np.array([np.interp(nodes, knots, row) for row in np.eye(len(knots))])


def rank_models(
    fit: ParametricFit,
    kinds: Mapping[str, Kind],
    fixed: Mapping[str, Mapping[str, float]] | None = None,
) -> Rankings:
    """Fit other models to the same galaxies, by the same likelihood, and score each.

        AIC = −2 ln L + 2 k,    BIC = −2 ln L + k ln N

    ln L is divided by the mean weight Σw²/Σw, and N is (Σw)²/Σw², so weights add no evidence.

    Parameters
    ----------
    fit
        A fit that does not evolve. Its range and its outliers hold for all the models.
    kinds
        The models by label: classes such as `Schechter`, or `OwnModel`s.
    fixed
        By label, any parameters to hold.

    Returns
    -------
    rankings
        By label, with the lowest BIC first. A model that the data do not determine has its error.

    References
    ----------
    Akaike (1974); Schwarz (1978).
    """

    def ranking(label: str) -> Ranking:
        form = fit.data.form(kinds[label], fit.bounds)
        objective = Objective(
            [Part(fit.data.likelihood(fit.bounds), form)], (fixed or {}).get(label)
        )
        maximum = Maximum.near(objective, climb(objective))
        size, best = len(objective.names), float(maximum.objective(maximum.vector[None])[0])
        return Ranking(size, best, 2 * size - 2 * best, size * np.log(objective.count) - 2 * best)

    found = {label: attempt(ranking, label) for label in kinds}
    ranked = Rankings(sorted(found.items(), key=lambda each: getattr(each[1], "bic", np.inf)))
    ranked.simulated = fit.data.simulated
    return ranked
