"""Mocks of a real survey. Each analysis gets its own, from the model that it fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from pydantic import ValidationError

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.settings.base import Settings, first_fault
from phistar.settings.simulation import InputClustering, SimulationSettings
from phistar.settings.survey import Analyses, Survey
from phistar.settings.validation import ValidationSettings
from phistar.simulate.like_sample import SampleModel
from phistar.survey.sample import Sample
from phistar.validation.bivariate_mocks import BivariateMocks
from phistar.validation.fitted_models import FittedModel, Observed
from phistar.validation.table_of_analyses import ANALYSES
from phistar.validation.trials import Estimates, Trial, estimate, prefix_of, requested
from phistar.validation.truth import simulated_truth


@dataclass(frozen=True)
class FittedTrial:
    """A `Trial` on mocks of the model that one analysis fitted to real data.

    Attributes
    ----------
    analysis
        The analysis's key in `ANALYSES`.
    mocks
        Draws the mocks, and holds their inputs and settings.
    prefix
        The start of its population's paths in the summary, from `prefix_of`.
    """

    analysis: str
    mocks: SampleMocks | BivariateMocks
    prefix: str

    @property
    def truth(self) -> dict[str, float]:
        """The inputs, by their full paths in the summary."""
        return {self.prefix + path: value for path, value in self.mocks.truth.items()}

    @property
    def is_clustered(self) -> bool:
        """Whether the mocks put their galaxies in clusters."""
        simulation = self.mocks.survey.simulation if isinstance(self.mocks, SampleMocks) else None
        return bool(simulation and simulation.clustering)

    def run(self, rng: np.random.Generator) -> Estimates:
        """Draw one mock, and run the analysis on it."""
        mock = {ANALYSES[self.analysis].takes[0]: self.mocks.draw(rng)}
        return estimate(self.analysis, self.mocks.settings, rng, self.prefix, **mock)


@dataclass(frozen=True, eq=False)
class SampleMocks:
    """The model from which mocks of a flux-limited sample are drawn.

    Attributes
    ----------
    survey
        The real survey's description, with one analysis, and its fitted model as the simulation.
    settings
        The settings of that analysis.
    model
        The real sample's kinds of galaxy, in the numbers of the fitted model.
    weights
        The real galaxies' weights, from the faintest flux to the brightest.
    """

    survey: Survey
    settings: Settings
    model: SampleModel
    weights: Floats

    @property
    def truth(self) -> dict[str, float]:
        """The inputs that the analysis can recover, by their paths in the summary."""
        return simulated_truth(self.survey)

    def draw(self, rng: np.random.Generator) -> Sample:
        """Draw one mock sample, with the incompleteness of the real one.

        Each galaxy takes the weight w ≥ 1 of a real one of like flux, and is kept with
        probability 1/w.
        """
        mock = self.model.draw(rng)
        order, cumulative = np.argsort(mock.log_flux), np.cumsum(self.weights)
        ranks = (np.arange(len(mock)) + 0.5) / len(mock) * cumulative[-1]
        weight = np.maximum(self.weights[np.searchsorted(cumulative, ranks)], 1)
        mock = replace(mock.subset(order), weight=weight, uncapped_weight=weight)
        low, high = mock.selection.luminosity_cut
        is_uncut = (mock.log_luminosity > low) & (mock.log_luminosity < high)
        kept = rng.permutation(np.flatnonzero(is_uncut & (rng.random(len(weight)) * weight < 1)))
        return replace(mock.subset(kept), row=np.arange(len(kept)))


def fitted_trials(
    survey: Survey,
    samples: Mapping[str | None, tuple[Catalogue, Sample | None]],
    settings: ValidationSettings,
) -> list[Trial]:
    """A trial for each analysis whose parameters can be put into a mock.

    `samples` has the rows and the sample of each population, and under None those of the survey.
    """
    trials: list[Trial] = []
    for population, name, block in requested(survey, populations=settings.populations):
        if (fit := ANALYSES[name].fit) is None:
            continue
        data = Observed(*samples[population], survey.analyses_of(population).luminosity_function)
        mocks: FittedModel | SampleMocks | BivariateMocks = fit(data, block)
        if isinstance(mocks, FittedModel):
            mocks = _sample_mocks(survey, name, mocks, settings.clustering)
        trials.append(FittedTrial(name, mocks, prefix_of(population)))
    return trials


def _sample_mocks(
    survey: Survey, analysis: str, fitted: FittedModel, clustering: InputClustering | None
) -> SampleMocks:
    """All mock galaxies have the sample's median error."""
    sample = fitted.sample
    errors = sample.log_luminosity_error
    scatter = 0 if errors is None else np.median(errors) * abs(sample.selection.scale.user_per_dex)
    try:
        keys = {"clustering": clustering} | fitted.simulation | {"scatter": scatter}
        simulation = SimulationSettings.model_validate(keys)
    except ValidationError as error:
        raise FitError(f"the fitted model cannot be simulated: {first_fault(error)}") from None
    analyses = Analyses.model_validate({analysis: fitted.settings})
    changes = {"simulation": simulation, "analyses": analyses, "populations": {}}
    return SampleMocks(
        survey.model_copy(update=changes),
        fitted.settings,
        SampleModel.of(sample, simulation),
        sample.weight[np.argsort(sample.log_flux)],
    )
