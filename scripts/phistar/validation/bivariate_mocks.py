"""Mocks of a user's bivariate survey, for testing its analysis."""

from dataclasses import dataclass

import numpy as np

from phistar.analyses.bivariate.columns import read_pair
from phistar.analyses.bivariate.fits import PairProblem
from phistar.arrays import Flags, Floats
from phistar.bivariate.fit import fit_bivariate
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.settings.bivariate import BivariateSettings, Pair, Quantity
from phistar.simulate.bivariate import mock_pair
from phistar.survey.sample import Sample


@dataclass(frozen=True)
class BivariateMocks:
    """The models from which mocks of a bivariate survey are drawn.

    Attributes
    ----------
    pairs
        By name, each pair's data and its adopted model, fitted jointly.
    count
        The number of rows in the real catalogue, and so in each mock.
    settings
        The settings for analysing a mock. Pairs that use the same column each get their own.
    weights
        The real rows' weights, if they have any. A mock's go to galaxies at random.
    """

    pairs: dict[str, tuple[PairProblem, BivariateModel]]
    count: int
    settings: BivariateSettings
    weights: Floats | None

    @property
    def truth(self) -> dict[str, float]:
        """The inputs, by their paths in the summary."""
        inputs: dict[str, float] = {}
        for name, (problem, model) in self.pairs.items():
            found = model.copula.parameters if problem.adopted == problem.standard else {}
            found[f"copulas.{model.copula.family}.tau"] = model.copula.tau
            for axis, marginal in (("x", model.x), ("y", model.y)):
                shape = marginal.parameters.items()
                found |= {f"{axis}.{key}": value for key, value in shape if key != "L_min"}
            inputs |= {f"bivariate.{name}.{path}": float(value) for path, value in found.items()}
        return inputs

    def draw(self, rng: np.random.Generator) -> Catalogue:
        """Draw a catalogue with the columns of every pair; NaN in rows that a pair does not use."""
        columns = {} if self.weights is None else {WEIGHTS: rng.permutation(self.weights)}
        for name, (problem, model) in self.pairs.items():
            pair = self.settings.pairs[name]
            mocks = mock_pair(model, *problem.fitted_by("joint"), rng)
            for quantity, data in zip((pair.x, pair.y), mocks, strict=True):
                for key, values in _columns(data).items():
                    column = columns[getattr(quantity, key)] = np.full(self.count, np.nan)
                    column[problem.rows_fitted_by("joint")] = values
        return Catalogue(columns, source="a mock")


def fit_mocks(
    rows: Catalogue, settings: BivariateSettings, sample: Sample | None = None
) -> BivariateMocks:
    """Fit each pair's adopted copula and marginals jointly to the real `rows`, for mocks.

    Mocks of a pair `per_volume` have the selection limits that its `sample` gives, and no volumes.
    """
    pairs, renamed = {}, {}
    for name, pair in settings.pairs.items():
        problem = read_pair(rows, pair, settings, sample)
        choice, (x, y) = problem.adopted._replace(method="joint"), problem.fitted_by("joint")
        fit = fit_bivariate(x, y, **choice._asdict(), fit_minimum=settings.fit_minimum)
        pairs[name] = problem, fit.model
        first, second = map(
            _named, (f"{name} x", f"{name} y"), (x, y), problem.families, strict=True
        )
        renamed[name] = Pair(x=first, y=second, copula=pair.copula)
    settings = settings.model_copy(update={"pairs": renamed})
    return BivariateMocks(pairs, len(rows), settings, rows.columns.get(WEIGHTS))


def _columns(data: Measurements) -> dict[str, Floats | Flags]:
    """A mock's columns, by the keys that name them."""
    every = {
        "column": data.value,
        "upper_limit": data.is_limit & ~data.is_lower,
        "lower_limit": data.is_lower,
        "selection_limit": data.selection_limit,
        "error": None if data.error is None else data.error * data.value,
    }
    return {key: values for key, values in every.items() if values is not None}


def _named(name: str, data: Measurements, family: str) -> Quantity:
    named = {key: f"{name} {key}" for key in _columns(data)}
    return Quantity.model_validate(named | {"log": False, "marginal": family})
