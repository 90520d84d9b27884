"""For each analysis, the model that it fits to a real survey, as the input of a simulation."""

from typing import Any, NamedTuple

from phistar.analyses.clustering import analysis as clustering
from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.jswml import analysis as jswml
from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.results import Summary, leaves
from phistar.settings.base import Settings
from phistar.settings.clustering import ClusteringSettings
from phistar.settings.jswml import JswmlSettings
from phistar.settings.luminosity import DensityEvolutionSettings, LuminosityFunctionSettings
from phistar.settings.simulation import DEEPEST_CLUSTERING
from phistar.survey.sample import Sample


class Observed(NamedTuple):
    """A real survey, or one of its populations.

    Attributes
    ----------
    rows
        The catalogue's rows that passed the cuts.
    sample
        Their `Sample`; None if the survey has no flux-limited sample.
    luminosity_function
        Its own settings for the luminosity function, if it has any.
    """

    rows: Catalogue
    sample: Any
    luminosity_function: LuminosityFunctionSettings | None


class FittedModel(NamedTuple):
    """What an analysis fitted to real data, in the form that the simulator takes.

    Attributes
    ----------
    sample
        The real sample that the mocks imitate.
    settings
        The settings with which to analyse the mocks.
    simulation
        The fitted model, as keys of a `simulation` block.
    """

    sample: Sample
    settings: Settings
    simulation: dict[str, Any]


def of_luminosity_function(data: Observed, block: LuminosityFunctionSettings) -> FittedModel:
    """The STY fit as the model for mocks, which are then fitted over the same luminosities."""
    return FittedModel(data.sample, *_sty(data.sample, block))


def of_density_evolution(data: Observed, block: DensityEvolutionSettings) -> FittedModel:
    """The fitted P, and the STY fit under that evolution, as the model for mocks."""
    P = _values(density_evolution.estimate(data.sample, block))["density_evolution.P"]
    return FittedModel(data.sample, block, _sty_at(P, data.sample, data))


def of_clustering(data: Observed, block: ClusteringSettings) -> FittedModel:
    """The STY fit and a power-law ξ(r), with the infall that its fit assumed, as the model.

    The r₀ and γ of the first clustering sample that has a fit serve for all samples.
    """
    # A mock has no catalogue columns for `where` to test, so it imitates the chosen rows.
    sample = data.sample.subset(data.rows.where(block.where)) if block.where else data.sample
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
    power_law["f_sigma8"] = block.assumed_f_sigma8
    return FittedModel(sample, block, _sty_at(block.P, sample, data) | {"clustering": power_law})


def of_jswml(data: Observed, block: JswmlSettings) -> FittedModel:
    """The JSWML fit as the model for mocks.

    It consists of P and Q, the first parametric fit, and fluctuations of variance 4πJ₃/V_j in the
    redshift bins.
    """
    found = _values(jswml.estimate(data.sample, block))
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
        "luminosity_evolution": vars(data.sample.selection.evolution) | {"Q": found[f"{method}.Q"]},
        "shells": {"bins": block.redshift_bins, "volume": volume} if volume else None,
    }
    return FittedModel(data.sample, block, simulation)


def _values(summary: Summary) -> dict[str, Any]:
    return {path: leaf.value for path, leaf in leaves(summary)}


def _sty_at(P: float, sample: Sample, data: Observed) -> dict[str, Any]:
    """The survey's own STY fit, if it has one, under another density evolution."""
    own = data.luminosity_function or LuminosityFunctionSettings()
    return _sty(sample, own.model_copy(update={"P": P, "Q": None}))[1]


def _sty(sample: Sample, fit: LuminosityFunctionSettings) -> tuple[Settings, dict[str, Any]]:
    """The settings with the range that was fitted, and the fit with the evolution it assumed."""
    part = sample.sliced(fit.redshift).corrected(P=fit.P, Q=fit.Q)
    scale, evolution = part.selection.scale, part.selection.evolution
    fit, edges, found = fit_within_cuts(part, fit.unevolving)
    model, parameters = fit.model or scale.usual_model, found.model.quoted(scale.knee)
    function: dict[str, Any] = {"model": model, **parameters}
    if not isinstance(model, str):
        fitted = {
            name: model.parameters[name].model_copy(update={"start": value})
            for name, value in parameters.items()
        }
        model = model.model_copy(update={"parameters": fitted})
        ends = scale.to_user(edges[[0, -1]] + [-1, 1])
        function = {"model": model, "range": sorted(ends)}
    return fit.model_copy(update={"model": model}), {
        "luminosity_function": function,
        "density_evolution": {"P": fit.P, "pivot": evolution.pivot},
        "luminosity_evolution": vars(evolution),
    }
