"""Trials: each draws a mock whose inputs are known, and analyses it as the workflow would."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from phistar.errors import FitError
from phistar.papers.gama import simulate as gama
from phistar.papers.hrs import simulate as hrs
from phistar.papers.iifscz import simulate as iifscz
from phistar.results import Measurement, leaves
from phistar.settings.base import Settings
from phistar.settings.survey import Survey
from phistar.simulate import catalogue
from phistar.survey.cuts import select
from phistar.survey.populations import select_population
from phistar.validation.table_of_analyses import ANALYSES
from phistar.validation.truth import simulated_truth

Estimates = Mapping[str, Measurement | FitError]
"""By their paths in summary.json. A fit that failed is listed under the path of its analysis."""


class Trial(Protocol):
    """A way to draw and analyse mocks whose inputs are known.

    `truth` holds the inputs, by their paths in summary.json. `run` draws one mock from `rng`, and
    returns its estimates under the same paths. `is_clustered` is whether its galaxies are.
    """

    @property
    def truth(self) -> dict[str, float]: ...

    @property
    def is_clustered(self) -> bool: ...

    def run(self, rng: np.random.Generator) -> Estimates: ...


def prefix_of(population: str | None) -> str:
    """The start of a population's paths in the summary; empty for the whole survey (None)."""
    return f"populations.{population}." if population else ""


def requested(survey: Survey, *, populations: bool) -> Iterator[tuple[str | None, str, Any]]:
    """The population, name and settings of each analysis of `ANALYSES` that is asked for.

    The whole survey comes first, as population None. With `populations` false it is the only one.
    """
    for population in (None, *(survey.populations if populations else ())):
        analyses = survey.analyses_of(population)
        for name in filter(ANALYSES.__contains__, analyses.requested):
            yield population, name, getattr(analyses, name)


def estimate(
    analysis: str, settings: Settings, rng: np.random.Generator, prefix: str, **mock: Any
) -> Estimates:
    """Run one `analysis` on a `mock`, which is given as its `sample`, `rows` and `survey`.

    `rng` seeds the analysis, and `prefix` starts each path. A `FitError` is returned under the
    analysis's path, not raised.
    """
    entry = ANALYSES[analysis]
    given = {name: mock.get(name) for name in entry.takes}
    try:
        summary = entry.estimate(settings=settings, seed=int(rng.integers(2**31)), **given)
    except FitError as error:
        return {prefix + analysis: error}
    return dict(leaves(summary, prefix))


@dataclass(frozen=True)
class SimulatedTrial:
    """A `Trial` of a survey's own `simulation` block, with its cuts, corrections and populations.

    Attributes
    ----------
    survey
        The survey's description.
    truth
        The inputs, by their paths in summary.json.
    """

    survey: Survey
    truth: dict[str, float]

    @property
    def is_clustered(self) -> bool:
        """Whether the simulation puts its galaxies in clusters."""
        return bool(self.survey.simulation and self.survey.simulation.clustering)

    def run(self, rng: np.random.Generator) -> Estimates:
        """Draw one catalogue, select its samples, and run each analysis that has a known input."""
        whole = select(simulated_catalogue(self.survey, rng), self.survey)
        estimates: dict[str, Measurement | FitError] = {}
        for population, name, settings in requested(self.survey, populations=True):
            prefix = prefix_of(population)
            if not any(path.startswith(f"{prefix}{name}.") for path in self.truth):
                continue
            rows, sample = whole.rows, whole.sample
            if population:
                rows, sample = select_population(rows, sample, **self.survey.choice_of(population))
            mock = {"rows": rows, "sample": sample, "survey": None if population else self.survey}
            estimates |= estimate(name, settings, rng, prefix, **mock)
        return estimates


def simulated_trial(survey: Survey, *, populations: bool = True) -> SimulatedTrial:
    """The trial of a survey's `simulation` block; with `populations`, those are tested too."""
    assert survey.simulation is not None
    own = survey.simulation.hrs
    inputs = hrs.truth(own) if own else simulated_truth(survey)
    wanted = [path for path in inputs if populations or not path.startswith("populations.")]
    return SimulatedTrial(survey, {path: inputs[path] for path in wanted})


def simulated_catalogue(survey: Survey, rng: np.random.Generator) -> Any:
    """Draw the catalogue that the workflow's simulation and assembly would give the sample step."""
    assert survey.simulation is not None
    if survey.simulation.hrs:
        return hrs.mock_catalogue(survey.simulation.hrs, rng)
    archives = {"gama": gama, "iifscz": iifscz}
    simulator = archives.get(survey.archive.archive, catalogue) if survey.archive else catalogue
    return simulator.mock_catalogue(survey, rng)
