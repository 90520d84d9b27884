"""For each analysis, the model that it fits to a real survey, as the input of a simulation."""

from dataclasses import dataclass
from typing import Any

from phistar.analyses.clustering import analysis as clustering
from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.jswml import analysis as jswml
from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.luminosity.models import usual_model
from phistar.results import Summary, leaves
from phistar.settings.base import Settings
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.settings.simulation import DEEPEST_CLUSTERING
from phistar.settings.survey import Analyses
from phistar.survey.sample import Sample


@dataclass(frozen=True)
class FittedModel:
    """The `sample` that mocks imitate, the `settings` to analyse them, and `simulation` keys."""

    sample: Sample
    settings: Settings
    simulation: dict[str, Any]


def of_luminosity_function(rows: Catalogue, sample: Sample, analyses: Analyses) -> FittedModel:
    """The STY fit. Mocks are fitted over the same range of luminosity."""
    block = analyses.luminosity_function
    assert block is not None
    return FittedModel(sample, *_sty(sample, block))


def of_density_evolution(rows: Catalogue, sample: Sample, analyses: Analyses) -> FittedModel:
    """The fitted P, and the STY fit under it."""
    block = analyses.density_evolution
    assert block is not None
    P = _values(density_evolution.estimate(sample, block))["density_evolution.P"]
    return FittedModel(sample, block, _sty_at(P, sample, analyses))


def of_clustering(rows: Catalogue, sample: Sample, analyses: Analyses) -> FittedModel:
    """The power law of the first clustering sample that has one, which then serves for all."""
    block = analyses.clustering
    assert block is not None
    # A mock has no rows, so it stands for those that are chosen.
    sample = sample.subset(rows.where(block.where)) if block.where else sample
    block = block.model_copy(update={"where": None, "averages": []})
    found = _values(clustering.estimate(sample, block, seed=0))
    fitted = [name for name in block.samples if found.get(f"clustering.{name}.r0")]
    if not fitted:
        raise FitError("no clustering sample of the whole survey has a power law to put in mocks")
    farthest = max(
        each.volume_limited or (each.redshift[1] if each.redshift else sample.redshift.max())
        for each in block.samples.values()
    )
    power_law = {key: found[f"clustering.{fitted[0]}.{key}"] for key in ("r0", "gamma")}
    power_law["depth"] = min(farthest, DEEPEST_CLUSTERING)
    return FittedModel(
        sample, block, _sty_at(block.P, sample, analyses) | {"clustering": power_law}
    )


def of_jswml(rows: Catalogue, sample: Sample, analyses: Analyses) -> FittedModel:
    """JSWML's evolution, its first parametric fit, and its fluctuations between redshift bins."""
    block = analyses.jswml
    assert block is not None
    found = _values(jswml.estimate(sample, block))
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
    simulation = {
        "luminosity_function": {"model": name, **fitted},
        "density_evolution": {"P": found[f"{method}.P"], "law": "exponential"},
        "luminosity_evolution": vars(sample.at_Q(found[f"{method}.Q"]).selection.evolution),
        "shells": {"bins": block.redshift_bins, "volume": volume} if volume else None,
    }
    return FittedModel(sample, block, simulation)


def _values(summary: Summary) -> dict[str, Any]:
    return {path: leaf.value for path, leaf in leaves(summary)}


def _sty_at(P: float, sample: Sample, analyses: Analyses) -> dict[str, Any]:
    """The survey's own STY fit, if it has one, under another density evolution."""
    own = analyses.luminosity_function or LuminosityFunctionSettings()
    return _sty(sample, own.model_copy(update={"P": P, "Q": None}))[1]


def _sty(sample: Sample, fit: LuminosityFunctionSettings) -> tuple[Settings, dict[str, Any]]:
    """The settings with the range that was fitted, and the fit with the evolution it assumed."""
    part = sample.sliced(fit.redshift).corrected(P=fit.P, Q=fit.Q)
    scale, evolution = part.selection.scale, part.selection.evolution
    fit, _, found = fit_within_cuts(part, fit)
    name = fit.model or usual_model(magnitudes=scale.is_magnitude)
    parameters = found.model.to_user(magnitudes=scale.is_magnitude)
    return fit, {
        "luminosity_function": {"model": name, **parameters},
        "density_evolution": {"P": fit.P, "pivot": evolution.pivot},
        "luminosity_evolution": vars(evolution),
    }
