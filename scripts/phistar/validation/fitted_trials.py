"""Mocks of a real survey. Each analysis gets its own, from the model that it fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.settings.simulation import (
    SimulationSettings,
)
from phistar.settings.survey import Analyses, Survey, first_fault
from phistar.settings.validation import ValidationSettings
from phistar.simulate.galaxies import draw_galaxies
from phistar.survey.cosmology import REDSHIFTS
from phistar.survey.footprint import PointFootprint
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection
from phistar.validation.analyses import ANALYSES
from phistar.validation.bivariate_mocks import BivariateMocks
from phistar.validation.trials import Estimates, Trial, estimate, prefix_of, requested
from phistar.validation.truth import simulated_truth

K_DEGREE = 8


@dataclass(frozen=True)
class BivariateTrial:
    mocks: BivariateMocks
    prefix: str

    @property
    def truth(self) -> dict[str, float]:
        return {self.prefix + path: value for path, value in self.mocks.truth.items()}

    def run(self, rng: np.random.Generator) -> Estimates:
        return estimate(
            "bivariate", self.mocks.settings, rng, self.prefix, rows=self.mocks.draw(rng)
        )


@dataclass(frozen=True, eq=False)
class FittedTrial:
    """`survey` holds one analysis, and the fitted model as its simulation."""

    survey: Survey
    selection: Selection
    weights: Floats
    """The real galaxies', from the faintest to the brightest."""
    prefix: str

    @property
    def truth(self) -> dict[str, float]:
        return {self.prefix + path: value for path, value in simulated_truth(self.survey).items()}

    def run(self, rng: np.random.Generator) -> Estimates:
        (name,) = self.survey.analyses.requested
        settings = getattr(self.survey.analyses, name)
        return estimate(name, settings, rng, self.prefix, sample=self.draw(rng))

    def draw(self, rng: np.random.Generator) -> Sample:
        """A galaxy takes the weight w of a real one of like flux, and is kept one time in w."""
        assert self.survey.simulation is not None
        footprint = self.selection.footprint
        if isinstance(footprint, PointFootprint):  # the galaxies of a bare area serve as randoms
            footprint = replace(footprint, are_randoms=True)
        galaxies = draw_galaxies(self.survey, rng, footprint=footprint)
        galaxies = galaxies.subset(np.argsort(galaxies.log_flux))
        cumulative = np.cumsum(self.weights)
        ranks = (np.arange(len(galaxies)) + 0.5) / len(galaxies) * cumulative[-1]
        weight = np.maximum(self.weights[np.searchsorted(cumulative, ranks)], 1)
        kept = rng.permutation(np.flatnonzero(rng.random(len(weight)) * weight < 1))
        galaxies = galaxies.subset(kept)
        error = self.survey.simulation.scatter / abs(self.selection.scale.user_per_dex)
        mock = Sample.observe(
            self.selection,
            ra=galaxies.ra,
            dec=galaxies.dec,
            redshift=galaxies.redshift,
            log_flux=galaxies.log_flux,
            weight=weight[kept],
            log_flux_error=np.full(len(galaxies), error) if error else None,
        )
        low, high = self.selection.luminosity_cut
        return mock.subset((mock.log_luminosity > low) & (mock.log_luminosity < high))


def fitted_trials(
    survey: Survey,
    samples: Mapping[str | None, tuple[Catalogue, Sample | None]],
    settings: ValidationSettings,
) -> list[Trial]:
    """A trial for each analysis whose parameters can be put into a mock.

    `samples` has the rows and the sample of each population, and under None those of the survey.
    """
    trials: list[Trial] = []
    for population, name, _ in requested(survey, populations=settings.populations):
        if (fit := ANALYSES[name].fit) is None:
            continue
        fitted, prefix = (
            fit(*samples[population], survey.analyses_of(population)),
            prefix_of(population),
        )
        if isinstance(fitted, BivariateMocks):
            trials.append(BivariateTrial(fitted, prefix))
        else:
            model = {"clustering": settings.clustering} | fitted.simulation
            analyses = Analyses.model_validate({name: fitted.settings})
            trials.append(_trial(survey, fitted.sample, analyses, model, prefix))
    return trials


def _trial(
    survey: Survey, sample: Sample, analyses: Analyses, model: dict[str, Any], prefix: str
) -> FittedTrial:
    """All mock galaxies share the sample's mean K(z), as a polynomial, and its median error."""
    selection = sample.selection
    grid = np.linspace(*selection.redshift_range, 200)
    k = np.polynomial.Polynomial.fit(grid, selection.k_correction(grid), K_DEGREE).convert()
    errors = sample.log_luminosity_error
    scatter = 0 if errors is None else np.median(errors) * abs(selection.scale.user_per_dex)
    photometry = {"k_correction": {"polynomial": k.coef.tolist()}, "scatter": scatter}
    try:
        simulation = SimulationSettings.model_validate(model | photometry)
    except ValidationError as error:
        raise FitError(f"the fitted model cannot be simulated: {first_fault(error)}") from None
    changes = {"simulation": simulation, "analyses": analyses, "populations": {}}
    return FittedTrial(
        survey.model_copy(update=changes),
        replace(selection, k_basis=k(REDSHIFTS)[:, None], mean_k_coefficients=np.ones(1)),
        sample.weight[np.argsort(sample.log_flux)],
        prefix,
    )
