"""The log-likelihood of one or several samples, as a function of a vector of free parameters."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError, require_known
from phistar.luminosity.likelihood import Likelihood
from phistar.models.forms import Form, free_parameters
from phistar.settings.models import Prior

MOST_AT_ONCE = 16_000  # models × nodes, which keeps the arrays in the cache
STEP = 1e-4


class Part(NamedTuple):
    """One sample's `likelihood`, with the `form` that is fitted to it."""

    likelihood: Likelihood
    form: Form


class Objective:
    """Σ ln L over the `parts`, divided by the mean weight Σc²/Σc, plus ln of any normal priors.

    With that division, weights do not make it narrower than the number of galaxies allows.

    Attributes
    ----------
    parameters, names
        Those that are not `fixed`, in the order of a vector.
    bounds
        Their lower and upper ends, which a uniform prior replaces.
    unit
        The scale on which each is differentiated.
    precision
        1/σ² of each one's normal prior, or 0.
    count
        The effective number of galaxies, (Σc)²/Σc².
    """

    def __init__(
        self,
        parts: Sequence[Part],
        fixed: Mapping[str, float] | None = None,
        priors: Mapping[str, Prior] | None = None,
    ) -> None:
        self.parts, self.fixed, self.priors = parts, dict(fixed or {}), dict(priors or {})
        every = {name: each for part in parts for name, each in part.form.parameters.items()}
        self.parameters = free_parameters(every, self.fixed)
        self.names = list(self.parameters)
        require_known("free parameter to give a prior, called", self.names, *self.priors)
        stated = [self.priors.get(name) for name in self.names]
        pairs = zip(stated, self.parameters.values(), strict=True)
        self.bounds = np.array([(prior and prior.uniform) or own.bounds for prior, own in pairs]).T
        normal = np.array([(prior and prior.normal) or (0, np.inf) for prior in stated]).T
        self._mean, self.precision = normal[0], normal[1] ** -2.0
        size = np.abs([each.start for each in self.parameters.values()])
        is_ordinary = (size == 0) | ((size > 0.01) & (size < 100))
        self.unit = np.minimum(np.where(is_ordinary, 1.0, size), np.ptp(self.bounds, axis=0))
        total = sum(part.likelihood.weight.sum() for part in parts)
        self.mean_weight = sum(each.weight @ each.weight for each, _ in parts) / total
        self.count = total / self.mean_weight

    def __call__(self, vectors: Floats) -> Floats:
        """Its value at each row of `vectors`; −∞ where a model has no value for some galaxy."""
        if vectors.shape[-1] != len(self.names):
            raise PhistarError(f"the parameters are {', '.join(self.names)}, in that order")
        total, expected = self.totals(vectors)
        with np.errstate(invalid="ignore"):
            found = total - expected + self.ln_prior(vectors)
        return np.where(np.isfinite(found), found, -np.inf)

    def totals(self, vectors: Floats) -> Floats:
        """Σ c ln λ and μ, each over the mean weight, for each row of `vectors`."""
        found = np.zeros((2, len(vectors)))
        with np.errstate(all="ignore"):
            for part in self.parts:
                rows = MOST_AT_ONCE // len(part.likelihood.x) + 1
                for first in range(0, len(vectors), rows):
                    some = slice(first, first + rows)
                    found[:, some] += part.likelihood.totals(self.ln_phi(part, vectors[some]))
        return np.asarray(found / self.mean_weight)

    def ln_prior(self, vectors: Floats) -> Floats:
        """The logarithm of the normal priors at each row of `vectors`, less a constant."""
        return np.asarray(-0.5 * (vectors - self._mean) ** 2 @ self.precision)

    def values(self, vectors: Floats) -> dict[str, Any]:
        """All parameters by name: numbers for one vector, and columns for several."""
        free = vectors.tolist() if vectors.ndim == 1 else vectors.T[..., None]
        return self.fixed | dict(zip(self.names, free, strict=True))

    def ln_phi(self, part: Part, vectors: Floats) -> Floats:
        """ln φ at the nodes of a `part`, with a row for each of any several `vectors`."""
        likelihood, form = part
        found = form.ln_density(self.values(vectors), likelihood.x, likelihood.z)
        return np.broadcast_to(found, (*vectors.shape[:-1], len(likelihood.x)))

    def scores(self, part: Part, vector: Floats) -> tuple[Floats, Floats]:
        """∂ln λ/∂θ, by parameter and node of a `part`; and ∂ln μ/∂θ."""
        shifts = np.diag(STEP * self.unit)
        with np.errstate(all="ignore"):
            sides = (self.ln_phi(part, vector + sign * shifts) for sign in (1, -1))
            score, mean_score = responses(part.likelihood, *sides)
        return score / self.unit[:, None], mean_score / self.unit

    def information(self, vector: Floats) -> Floats:
        """Σ c g gᵀ over the mean weight, for the scores g: the curvature, if the model is right."""
        return np.sum([self.spread(part, self.scores(part, vector)[0]) for part in self.parts], 0)

    def spread(self, part: Part, score: Floats) -> Floats:
        """One `part` of the `information`, for any `score` by node."""
        return np.asarray((score * part.likelihood.nearest_weight) @ score.T / self.mean_weight)


def responses(likelihood: Likelihood, above: Floats, below: Floats) -> tuple[Floats, Floats]:
    """The slopes of ln λ and of ln μ, from values of ln φ a STEP `above` and `below`."""
    (upper, more), (lower, fewer) = likelihood.intensity(above), likelihood.intensity(below)
    changes = upper - lower, np.log(more / fewer)
    score, mean_score = (np.nan_to_num(each, posinf=0, neginf=0) / (2 * STEP) for each in changes)
    return score, mean_score
