"""Luminosity functions as marginals: the shapes of `phistar.models`, above a lower bound.

    f(L) = φ(L) / ∫ φ dL,    from L_min upwards

The bound lets the faint end be as steep as it likes. Parameters are those of the model, with the
knee L* in the unit of L.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from phistar.bivariate.family import LINEAR, LOG
from phistar.bivariate.marginals import LOCATION, NARROWS, WIDENS, Marginal, score_of
from phistar.bivariate.newton import Range, Real
from phistar.models.base import LN10
from phistar.models.standard import DoublePowerLaw, Saunders, Schechter, StandardModel

# φ is summed in cells from L_min, in dex.
CELL, CELLS = 0.04, 450
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(2)
_SLOPE = Range(-12, 12, *["the faint slope runs away"] * 2)
_INVERTED_AT = np.append(np.geomspace(1e-12, 0.05, 500), np.arange(0.052, CELL * CELLS, 0.002))


@dataclass(frozen=True)
class Truncated(Marginal):
    """The shape of a luminosity function `model`, normalised to 1 above L_min.

    Attributes
    ----------
    L_star, alpha
        The knee, in the unit of L, and the faint slope, in the model's own convention.
    L_min
        The lower bound, which is positive.
    """

    L_star: Real
    alpha: Real

    model: ClassVar[type[StandardModel]]

    @classmethod
    def near(cls, mean: float, spread: float) -> Self:
        _, log_star, *shape = cls.model.guesses(mean / LN10)[0].vector.tolist()
        return cls(10**log_star, *shape, L_min=np.exp(mean - 5 * spread))

    @cached_property
    def _shape(self) -> StandardModel:
        _, knee, *rest = self.parameters.values()
        return self.model(0.0, np.log10(knee), *rest)

    def _between(self, low: Real, width: Real) -> Real:
        """∫ φ over `width` dex, from `low` dex above L_min."""
        middle = np.log10(self.L_min) + low + width / 2
        points = zip(_NODES, _WEIGHTS, strict=True)
        return (
            sum(each * self._shape(middle + node * width / 2) for node, each in points) * width / 2
        )

    @cached_property
    def _sums(self) -> tuple[Real, Real]:
        """∫ φ below and above the start of each cell, along the last axis."""
        cells = self._between(CELL * np.arange(CELLS), CELL)
        return np.cumsum(cells, axis=-1) - cells, np.cumsum(cells[..., ::-1], axis=-1)[..., ::-1]

    def log_density(self, value: Real) -> Real:
        total = _entries(self._sums[1], np.array(0))
        per_unit = self._shape.ln_density(np.log10(value)) - np.log(total * value * LN10)
        return np.where(value >= self.L_min, per_unit, -np.inf)

    def score(self, value: Real) -> Real:
        return score_of(*self.tails(value))

    def tails(self, value: Real) -> tuple[Real, Real]:
        excess = np.log10(np.maximum(value / self.L_min, 1)).clip(max=CELL * (CELLS - 1))
        cell = np.nan_to_num(excess / CELL).astype(np.intp)
        part = self._between(CELL * cell, excess - CELL * cell)
        below, above = (_entries(each, cell) for each in self._sums)
        return (below + part) / (below + above), (above - part) / (below + above)

    def value_at(self, score: Real) -> Real:
        known = self.score(self.L_min * 10**_INVERTED_AT)
        return self.L_min * 10 ** np.interp(score, np.maximum.accumulate(known), _INVERTED_AT)


def _entries(table: Real, cell: Real) -> Real:
    """From a `table` that has a row for each trial of a fit, or is one row."""
    return table[cell] if table.ndim == 1 else table[np.arange(len(table))[:, None], cell]


@dataclass(frozen=True)
class TruncatedSchechter(Truncated):
    """The Schechter function above L_min, where α may be below −1."""

    family, model = "schechter", Schechter
    ranges = (LOCATION, _SLOPE)
    transforms = (LOG, LINEAR)


@dataclass(frozen=True)
class TruncatedSaunders(Truncated):
    """The function of Saunders et al. (1990) above L_min, whose bright end is `sigma` dex wide."""

    sigma: Real

    family, model = "saunders", Saunders
    ranges = (LOCATION, _SLOPE, Range(-4, 1.6, NARROWS, WIDENS))
    transforms = (LOG, LINEAR, LOG)


@dataclass(frozen=True)
class TruncatedDoublePowerLaw(Truncated):
    """The double power law above L_min, with the bright slope `beta`."""

    beta: Real

    family, model = "double_power_law", DoublePowerLaw
    ranges = (LOCATION, _SLOPE, Range(-15, -1.3, "the bright end is a sharp edge", WIDENS))
    transforms = (LOG, LINEAR, LINEAR)
