"""Mocks of a user's bivariate survey, for testing its analysis."""

from dataclasses import dataclass

import numpy as np

from phistar.analyses.bivariate.fits import PairProblem, read_pair
from phistar.arrays import Floats
from phistar.bivariate.fit import fit_bivariate
from phistar.bivariate.model import BivariateModel
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.settings.bivariate import BivariateSettings, Pair, Quantity
from phistar.simulate.bivariate import mock_pair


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
            found = vars(model.copula).copy() if problem.adopted == problem.standard else {}
            found[f"copulas.{model.copula.family}.tau"] = model.copula.tau
            for axis, marginal in (("x", model.x), ("y", model.y)):
                shape = vars(marginal).items()
                found |= {f"{axis}.{key}": value for key, value in shape if key != "L_min"}
            inputs |= {f"bivariate.{name}.{path}": float(value) for path, value in found.items()}
        return inputs

    def draw(self, rng: np.random.Generator) -> Catalogue:
        """Draw a catalogue with the columns of every pair; NaN in rows that a pair does not use."""
        columns = {} if self.weights is None else {WEIGHTS: rng.permutation(self.weights)}
        for name, (problem, model) in self.pairs.items():
            pair = self.settings.pairs[name]
            mocks = mock_pair(model, problem.x, problem.y, rng)
            for quantity, data in zip((pair.x, pair.y), mocks, strict=True):
                for column, values in (
                    (quantity.column, data.value),
                    (quantity.upper_limit, data.is_limit),
                    (quantity.selection_limit, data.selection_limit),
                ):
                    if isinstance(column, str):
                        columns[column] = np.full(self.count, np.nan)
                        columns[column][problem.rows] = values
        return Catalogue(columns, source="a mock")


def fit_mocks(rows: Catalogue, settings: BivariateSettings) -> BivariateMocks:
    """Fit each pair's adopted copula and marginals jointly to the real `rows`, for mocks."""
    pairs, renamed = {}, {}
    for name, pair in settings.pairs.items():
        problem = read_pair(rows, pair, settings)
        choice = problem.adopted._replace(method="joint")._asdict()
        fit = fit_bivariate(problem.x, problem.y, **choice, fit_minimum=settings.fit_minimum)
        pairs[name] = problem, fit.model
        x, y = _renamed(pair.x, f"{name} x"), _renamed(pair.y, f"{name} y")
        renamed[name] = Pair(x=x, y=y, copula=pair.copula)
    settings = settings.model_copy(update={"pairs": renamed})
    return BivariateMocks(pairs, len(rows), settings, rows.columns.get(WEIGHTS))


def _renamed(quantity: Quantity, column: str) -> Quantity:
    named = {key: f"{column} {key}" for key in quantity.given("upper_limit", "selection_limit")}
    return quantity.model_copy(update={"column": column, "log": False, **named})
