"""The analyses that can be validated: how each runs on a mock, and fits a model for mocks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from phistar.analyses.bivariate import analysis as bivariate
from phistar.analyses.clustering import analysis as clustering
from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.jswml import analysis as jswml
from phistar.analyses.luminosity_function import analysis as luminosity_function
from phistar.analyses.selection_function import analysis as selection_function
from phistar.results import Summary
from phistar.validation import fitted_models as fitted
from phistar.validation.bivariate_mocks import BivariateMocks, fit_mocks
from phistar.validation.fitted_models import FittedModel, Observed


@dataclass(frozen=True)
class Entry:
    """How one analysis takes part in a validation.

    Attributes
    ----------
    estimate
        Runs it in memory, from its settings, a seed, and the arguments that `takes` names.
    fit
        Fits to a real survey the model that its mocks are drawn from. None if it has no such mocks.
    takes
        Which of a mock's `sample`, `rows` and `survey` it needs.
    """

    estimate: Callable[..., Summary]
    fit: Callable[[Observed, Any], FittedModel | BivariateMocks] | None
    takes: tuple[str, ...] = ("sample",)


ANALYSES = {
    "luminosity_function": Entry(luminosity_function.estimate, fitted.of_luminosity_function),
    "density_evolution": Entry(density_evolution.estimate, fitted.of_density_evolution),
    # The smooth form of a selection function is no input of the simulator.
    "selection_function": Entry(selection_function.estimate, None),
    "jswml": Entry(jswml.estimate, fitted.of_jswml),
    "clustering": Entry(clustering.estimate, fitted.of_clustering, ("sample", "rows", "survey")),
    "bivariate": Entry(
        bivariate.estimate,
        lambda data, block: fit_mocks(data.rows, block, data.sample),
        ("rows", "sample"),
    ),
}
