"""Mocks of a real survey. Each analysis gets its own, from the model that it fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.analyses.luminosity_samples import corrected, redshift_slice
from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.luminosity.models import usual_model
from phistar.results import Measurement
from phistar.settings.clustering import ClusteringSettings
from phistar.settings.jswml import JswmlSettings
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.settings.simulation import (
    DEEPEST_CLUSTERING,
    InputClustering,
    SimulationSettings,
)
from phistar.settings.survey import Analyses, Survey, first_fault
from phistar.settings.validation import ValidationSettings
from phistar.simulate.galaxies import draw_galaxies
from phistar.survey.cosmology import REDSHIFTS
from phistar.survey.footprint import PointFootprint
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection
from phistar.validation.bivariate_mocks import BivariateMocks, fit_mocks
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
        return estimate("bivariate", self.mocks.draw(rng), self.mocks.settings, rng, self.prefix)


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
        return estimate(name, self.draw(rng), settings, rng, self.prefix)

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
    for population, name, block in requested(survey, populations=settings.populations):
        (rows, sample), prefix = samples[population], prefix_of(population)
        if name == "bivariate":
            trials.append(BivariateTrial(fit_mocks(rows, block), prefix))
        elif name != "selection_function":  # its smooth form is no input of the simulator
            assert sample is not None
            if name == "luminosity_function":  # mocks are fitted over the same range
                part = corrected(redshift_slice(sample, block.redshift), block)
                block = fit_within_cuts(part, block)[0]
            if name == "clustering":  # a mock has no rows, so it stands for those that are chosen
                sample = sample.subset(rows.where(block.where)) if block.where else sample
                block = block.model_copy(update={"where": None, "averages": []})
            analyses = survey.analyses_of(population).model_copy(update={name: block})
            model = _fitted_model(name, sample, analyses, settings.clustering)
            trials.append(_trial(survey, sample, Analyses(**{name: block}), model, prefix))
    return trials


def _fitted_model(
    name: str, sample: Sample, analyses: Analyses, clustering: InputClustering | None
) -> dict[str, Any]:
    """The keys of a `simulation` block, but for the photometry."""
    block, fit = getattr(analyses, name), analyses.luminosity_function
    if name == "luminosity_function":
        return _with_luminosity_function(sample, block) | {"clustering": clustering}
    found = _fitted_values(name, sample, block)
    if name == "jswml":
        return _with_jswml(sample, block, found) | {"clustering": clustering}

    def at_rate(exponent: float) -> dict[str, Any]:
        """The survey's own STY fit, if it has one, under the evolution of this analysis."""
        own = (fit or LuminosityFunctionSettings()).model_copy(update={"P": exponent, "Q": None})
        return _with_luminosity_function(sample, own)

    if name == "density_evolution":
        return at_rate(found["density_evolution.P"]) | {"clustering": clustering}
    return at_rate(block.P) | {"clustering": _power_law(sample, block, found)}


def _power_law(sample: Sample, block: ClusteringSettings, found: dict[str, Any]) -> dict[str, Any]:
    """One correlation function serves all clustering samples: that of the first to be fitted."""
    fitted = [name for name in block.samples if f"clustering.{name}.r0" in found]
    if not fitted:
        raise FitError("no clustering sample of the whole survey has a power law to put in mocks")
    farthest = max(
        each.volume_limited or (each.redshift[1] if each.redshift else sample.redshift.max())
        for each in block.samples.values()
    )
    power_law = {key: found[f"clustering.{fitted[0]}.{key}"] for key in ("r0", "gamma")}
    return power_law | {"depth": min(farthest, DEEPEST_CLUSTERING)}


def _fitted_values(name: str, sample: Sample, block: Any) -> dict[str, Any]:
    found = estimate(name, sample, block, np.random.default_rng(0))
    if isinstance(failure := found.get(name), FitError):
        raise failure
    return {path: leaf.value for path, leaf in found.items() if isinstance(leaf, Measurement)}


def _with_luminosity_function(sample: Sample, fit: LuminosityFunctionSettings) -> dict[str, Any]:
    """The STY fit, with the evolution that it assumed."""
    part = corrected(redshift_slice(sample, fit.redshift), fit)
    scale, evolution = part.selection.scale, part.selection.evolution
    parameters = fit_within_cuts(part, fit)[2].model.to_user(magnitudes=scale.is_magnitude)
    name = fit.model or usual_model(magnitudes=scale.is_magnitude)
    return {
        "luminosity_function": {"model": name, **parameters},
        "density_evolution": {"P": fit.P, "pivot": evolution.pivot},
        "luminosity_evolution": vars(evolution),
    }


def _with_jswml(sample: Sample, block: JswmlSettings, found: dict[str, Any]) -> dict[str, Any]:
    """JSWML's evolution, its first parametric fit, and its fluctuations between redshift bins."""
    method = "jswml.held" if "jswml.held.P" in found else "jswml.lf_redshift"
    name = next(path.split(".")[1] for path in found if path.endswith((".chi2", ".failure")))
    fitted = {
        path.rpartition(".")[2]: value
        for path, value in found.items()
        if path.startswith(f"jswml.{name}.") and not path.endswith((".chi2", ".freedom"))
    }
    if "failure" in fitted:
        raise FitError(f"there is no {name} function to draw mocks from: {fitted['failure']}")
    volume = found["jswml.clustering_variance"]
    return {
        "luminosity_function": {"model": name, **fitted},
        "density_evolution": {"P": found[f"{method}.P"], "law": "exponential"},
        "luminosity_evolution": vars(sample.at_Q(found[f"{method}.Q"]).selection.evolution),
        "shells": {"bins": block.redshift_bins, "volume": volume} if volume else None,
    }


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
