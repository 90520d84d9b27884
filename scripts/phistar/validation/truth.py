"""The inputs of a simulation, by the paths in summary.json of the values that should match."""

from math import prod

import numpy as np

from phistar.settings.measurements import EvolutionSettings
from phistar.settings.models import OwnModelSettings
from phistar.settings.simulation import GalaxyType, InputDensityEvolution
from phistar.settings.survey import Analyses, Survey

_AMPLITUDES = ("C", "log_phi_star", "log_phi_star_2")


def simulated_truth(survey: Survey) -> dict[str, float]:
    """The simulation's inputs, by their paths in summary.json and in its units.

    Only those that the analyses can recover, as the survey file sets them up, are included. A
    type's inputs go to the population of its name, and to the whole sample if it is the only type.
    """
    assert survey.simulation is not None
    types = survey.simulation.galaxy_types
    truth: dict[str, float] = {}
    for name, kind in types.items():
        if len(types) == 1:
            truth |= _type_truth(survey, kind, survey.analyses)
        if name in survey.populations:
            inputs = _type_truth(survey, kind, survey.analyses_of(name))
            truth |= _under(f"populations.{name}", inputs)
    for population in (None, *survey.populations):
        truth |= _clustering_truth(survey, population)
    return truth | survey.simulation.truth


def _type_truth(survey: Survey, kind: GalaxyType, analyses: Analyses) -> dict[str, float]:
    assert kind.luminosity_function is not None and survey.simulation is not None
    model, assumed = kind.luminosity_function.model, survey.evolution
    density = kind.density_evolution or InputDensityEvolution()
    luminosity = kind.luminosity_evolution or EvolutionSettings()
    same_law = not luminosity.Q or luminosity.law == assumed.law
    same_pivot = not luminosity.Q or luminosity.pivot == assumed.pivot
    truth: dict[str, float] = {}
    if not same_law:
        return truth

    if fit := analyses.luminosity_function:
        default = "saunders" if survey.limits and survey.limits.flux else "schechter"
        rate = assumed.Q if fit.Q is None else fit.Q
        if _is_same(fit.model or default, model) and rate == luminosity.Q and same_pivot:
            smooth = not (survey.simulation.shells or survey.simulation.structures)
            has_amplitude = smooth and density.P == fit.P and density.follows("power")
            inputs = _parameters(kind, density, assumed.pivot if has_amplitude else None)
            free = {name: value for name, value in inputs.items() if name not in fit.fixed}
            truth |= _under("luminosity_function.sty", free)
            truth |= _under("luminosity_function.poisson", free if has_amplitude else {})
    if analyses.density_evolution:
        if density.follows("power") and assumed.Q == luminosity.Q:
            truth["density_evolution.P"] = density.P
        if not density.P:
            truth["density_evolution.Q"] = luminosity.Q
    if analyses.jswml and density.follows("exponential"):
        for method in ("lf_redshift", "mean_probability"):
            truth |= _under(f"jswml.{method}", {"P": density.P, "Q": luminosity.Q})
        if same_pivot and isinstance(model, str):
            truth |= _under(f"jswml.{model}", _parameters(kind, density, 0.0))
    return truth


def _clustering_truth(survey: Survey, population: str | None) -> dict[str, float]:
    """For the samples that hold one type of galaxy, and for the ratios between those."""
    assert survey.simulation is not None
    block, given = survey.analyses_of(population).clustering, survey.simulation.clustering
    if block is None or given is None:
        return {}
    types = survey.simulation.galaxy_types
    lone = next(iter(types.values())) if len(types) == 1 else None
    bias = {}
    for name, choice in block.samples.items():
        kinds = [types.get(each or population or "", lone) for each in choice.populations]
        if all(kinds):  # a cross-correlation has the geometric mean of two biases
            bias[name] = prod(kind.relative_bias for kind in kinds if kind) ** (1 / len(kinds))
    truth: dict[str, float] = {}
    for name in bias:
        r0 = given.r0 * bias[name] ** (2 / given.gamma)
        truth |= _under(name, {"r0": r0, "gamma": given.gamma})
        if block.fiducial.gamma == given.gamma:
            truth[f"{name}.r0_fixed_gamma"] = r0
    for name, pairs in block.bias_ratios.items():
        if all(bias.get(sample) for sample in (*pairs, *pairs.values())):
            ratios = {bias[first] / bias[second] for first, second in pairs.items()}
            if len(ratios) == 1:
                truth[f"bias_ratios.{name}.ratio"] = ratios.pop()
    return _under(f"populations.{population}.clustering" if population else "clustering", truth)


def _parameters(
    kind: GalaxyType, density: InputDensityEvolution, redshift: float | None
) -> dict[str, float]:
    """The luminosity function's shape and, if a redshift is given, its amplitude there."""
    assert kind.luminosity_function is not None
    given = kind.luminosity_function.parameters
    if not isinstance(kind.luminosity_function.model, str):  # its amplitude could be anywhere
        return given if redshift is not None and density.factor(redshift) == 1 else {}
    values = {name: value for name, value in given.items() if name not in _AMPLITUDES}
    if redshift is not None:
        factor = density.factor(redshift)
        for name in filter(given.__contains__, _AMPLITUDES):
            values[name] = given[name] * factor if name == "C" else given[name] + np.log10(factor)
    return values


def _is_same(first: str | OwnModelSettings, second: str | OwnModelSettings) -> bool:
    return bool(getattr(first, "log_phi", first) == getattr(second, "log_phi", second))


def _under(path: str, values: dict[str, float]) -> dict[str, float]:
    return {f"{path}.{name}": value for name, value in values.items()}
