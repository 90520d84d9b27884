"""The posterior of a model's parameters, and their log-likelihood as a plain function."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.display import Printed
from phistar.luminosity.evolving import evolving_data
from phistar.luminosity.maximum import ordered_pair, whitening
from phistar.luminosity.objective import Objective
from phistar.luminosity.own_model import Kind, OwnModel
from phistar.luminosity.parametric import Bounds, FitData
from phistar.luminosity.sty import density_free_data
from phistar.resampling.replicates import replicate_rng
from phistar.settings.models import Prior
from phistar.statistics.estimate import Labels
from phistar.statistics.sampling import Chain, Samples, combine_chains, run_chain
from phistar.survey.sample import Sample

# Further variance below this part of the likelihood's own is left out.
LEAST_EXCESS = 0.05


class Posterior(Printed):
    """The posterior of a luminosity function's parameters.

    The likelihood is that of `fit_sty` or, for a model that evolves, of `fit_evolving`. It is
    divided by the mean weight, so that weights do not narrow it. Whatever further variance the
    fit's errors hold, from uneven weights, clustering and cosmic variance, enters as normal
    nuisance parameters that shift the model's. The posterior needs no well-determined maximum.

    Parameters
    ----------
    sample, form, bounds, fixed, region
        As for `fit_sty`. Cosmic variance needs `region`, and a sample with positions.
    orders
        As for `fit_evolving`.
    priors
        By parameter, `{"normal": [mean, sigma]}` or `{"uniform": [low, high]}`. By default, each
        is uniform within its bounds.

    Attributes
    ----------
    names, best, bounds
        The free parameters, their most probable values, and rows of their lower and upper ends.
    outliers
        The indices of the galaxies that were set aside.
    includes_cosmic_variance
        Whether that could be estimated.
    labels
        The parameters' units, and whether the galaxies are simulated.
    """

    def __init__(
        self,
        sample: Sample,
        form: Kind,
        orders: Mapping[str, int] | None = None,
        *,
        priors: Mapping[str, Any] | None = None,
        bounds: Bounds | None = None,
        fixed: Mapping[str, float] | None = None,
        region: Integers | None = None,
    ) -> None:
        data: FitData
        if orders or (isinstance(form, OwnModel) and form.evolves):
            data, evolving = evolving_data(sample, form, orders or {}, bounds, region)
        else:
            data, evolving = density_free_data(sample, region), None
        self.form = evolving or data.form(form, bounds)
        stated = {name: Prior.checked(each) for name, each in (priors or {}).items()}
        objective, self.best, _, self.outliers = data.climb(self.form, bounds, fixed, stated)
        self._objective, self._likelihood = objective, Objective(objective.parts, fixed)
        self.names, self.bounds, self._pair = (
            objective.names,
            objective.bounds,
            ordered_pair(objective),
        )

        units = self.form.units(data.knee, data.scale.unit)
        self.labels = Labels(
            f"Posterior of the {self.form.title} function",
            {name: units.get(name, "") for name in self.names},
            data.simulated,
        )

        # A uniform prior counts as a normal one of the same variance.
        width = np.where(
            np.isfinite(self.bounds).all(0), np.ptp(self.bounds, axis=0), 1e3 * objective.unit
        )
        basis = whitening(objective, self.best, ridge=1e-12) / np.sqrt(objective.count)
        strengths, directions = np.linalg.eigh(
            np.eye(len(basis)) + (basis.T * 12 / width**2) @ basis
        )
        self._basis = basis @ directions / np.sqrt(strengths)
        self._shifts, self.includes_cosmic_variance = self._further_variance(data)
        self._best_count = objective.totals(self.best[None])[1, 0]
        self._amplitude, self._count_slope = self._amplitude_direction()

    def _amplitude_direction(self) -> tuple[Floats, Floats]:
        """The move that multiplies φ by e everywhere, or zeros if there is none; and ∂ln μ/∂θ."""
        objective, [part] = self._objective, self._objective.parts
        score, slope = objective.scores(part, self.best)
        move = np.linalg.lstsq(score.T, np.ones(score.shape[1]))[0]
        elsewhere = np.array([self.best, self.best + 0.3 * self._basis.sum(axis=1)])
        with np.errstate(all="ignore"):
            change = objective.ln_phi(part, elsewhere + move) - objective.ln_phi(part, elsewhere)
        return move * np.allclose(change, 1, atol=1e-4), slope

    def _further_variance(self, data: FitData) -> tuple[Floats, bool]:
        """Rows that each shift the parameters by an independent 1σ."""
        objective, [part] = self._objective, self._objective.parts
        score, mean = (self._basis.T @ each for each in objective.scores(part, self.best))
        influences = data.influences(part.likelihood, score, mean) / objective.mean_weight
        found = data.estimate(np.zeros(len(score)), influences)
        poisson, cosmic = found.covariance_from("poisson"), found.covariance_from("cosmic_variance")
        excess = poisson + cosmic - objective.spread(part, score)
        if "resampling" in found.modes:
            excess += _clustering(found.covariance_from("resampling"), poisson, found.resamples)
        variances, directions = np.linalg.eigh(excess)
        kept = variances > LEAST_EXCESS
        shifts = self._basis @ directions[:, kept] * np.sqrt(variances[kept])
        return shifts.T, data.has_cosmic_variance

    @property
    def normal_priors(self) -> Floats:
        """Rows of each parameter's prior mean and σ; NaN where its prior is only uniform."""
        stated = (self._objective.priors.get(name) for name in self.names)
        return np.array([(each and each.normal) or (np.nan, np.nan) for each in stated]).T

    def log_likelihood(self, parameters: ArrayLike) -> Any:
        """Give ln L over the mean weight, for any sampler.

        Parameters
        ----------
        parameters
            Values in the order of `names`, or a row of them for each of many models.

        Returns
        -------
        float or ndarray
            One value for each model. It holds shot noise alone, and neither priors nor bounds.
        """
        vectors = np.asarray(parameters, dtype=float)
        found = self._likelihood(np.atleast_2d(vectors))
        return found if vectors.ndim > 1 else float(found[0])

    def sample(self, samples: int = 4000, *, chains: int = 4, seed: int = 1) -> Samples:
        """Draw from the posterior with emcee, and check that the chains have converged.

        Parameters
        ----------
        samples
            How many nearly independent samples to keep.
        chains
            The number of independent ensembles of walkers.
        seed
            Each chain is seeded by this and by its number.

        Returns
        -------
        Samples
            The values by parameter, with R̂ and the effective number of samples.

        Raises
        ------
        FitError
            If the chains do not converge.

        References
        ----------
        Foreman-Mackey et al. (2013); Vehtari et al. (2021), for R̂.
        """
        each = -(-samples // chains)
        return self.combined([self.chain(number, each, seed) for number in range(chains)])

    def chain(self, number: int, samples: int, seed: int) -> Chain:
        """The chain of this `number`, which is run until it has so many effective `samples`."""
        size, nuisances = len(self.best), len(self._shifts)
        scales = np.eye(size + nuisances)
        scales[:size, :size] = self._basis
        rng, start = replicate_rng(seed, number, "posterior"), np.r_[self.best, np.zeros(nuisances)]
        chain = run_chain(lambda points: self._evaluate(points)[1], start, scales, samples, rng)
        effective = np.minimum(chain.effective[:size], chain.effective[size:].min(initial=np.inf))
        return Chain(self._evaluate(chain.values)[0], effective, chain.is_long)

    def combined(self, chains: list[Chain]) -> Samples:
        """The samples of all `chains`. Raises a FitError unless they have converged."""
        return replace(combine_chains(self.names, chains), labels=self.labels)

    def values(self, samples: Samples) -> dict[str, Any]:
        """All parameters of the `form`, fixed ones too, as columns with a row for each sample."""
        return self._objective.values(samples.values)

    def _evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        """The parameters at each of the sampler's `points`, and the logarithm of the posterior.

        A point holds the parameters that the likelihood sees, and then the nuisances. Its amplitude
        is sheared so that ln μ is linear, which straightens the posterior and keeps its volume.
        """
        seen, nuisances = np.split(points, [len(self.best)], axis=1)
        total, expected = self._likelihood.totals(seen)
        with np.errstate(all="ignore"):
            if self._amplitude.any():
                count = self._objective.count
                shear = np.log(self._best_count / expected) + (seen - self.best) @ self._count_slope
                total, expected = total + count * shear, expected * np.exp(shear)
                seen = seen + np.outer(shear, self._amplitude)
            true = seen + nuisances @ self._shifts
            found = total - expected + self._objective.ln_prior(true) - (nuisances**2).sum(1) / 2
        is_allowed = np.all((true >= self.bounds[0]) & (true <= self.bounds[1]), axis=1)
        if self._pair:
            is_allowed &= seen[:, self._pair[0]] >= seen[:, self._pair[1]]
        return true, np.where(is_allowed & np.isfinite(found), found, -np.inf)


def _clustering(jackknife: Floats, poisson: Floats, regions: int) -> Floats:
    """The covariance that clustering adds, which is never negative.

    The difference is shrunk by the part of its square that a jackknife's own noise would give
    (James & Stein 1961). Otherwise that noise would widen every posterior.
    """
    noise = (np.trace(poisson) ** 2 + np.sum(poisson**2)) / (regions - 1)
    variances, directions = np.linalg.eigh(jackknife - poisson)
    real = max(1 - noise / (variances @ variances), 0)
    return np.asarray(real * (directions * np.maximum(variances, 0)) @ directions.T)
