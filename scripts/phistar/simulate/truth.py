"""The inputs of a simulation, by the paths in summary.json of the values that should match."""

from phistar.survey.description import Analyses, Survey
from phistar.survey.settings.measurements import EvolutionSettings
from phistar.survey.settings.simulation import GalaxyType, InputDensityEvolution


def simulated_truth(survey: Survey) -> dict[str, float]:
    """Only inputs that the analyses, as the survey file sets them up, are able to recover.

    A type's inputs go to the population of its name, or to the whole sample if it is alone.
    """
    assert survey.simulation is not None
    types = survey.simulation.galaxy_types
    truth: dict[str, float] = {}
    for name, kind in types.items():
        samples = {f"populations.{name}.": name} if name in survey.populations else {}
        for prefix, population in (samples | ({"": None} if len(types) == 1 else {})).items():
            inputs = _type_truth(survey, kind, survey.analyses_of(population))
            truth |= {prefix + path: value for path, value in inputs.items()}
    return truth | survey.simulation.truth


def _type_truth(survey: Survey, kind: GalaxyType, analyses: Analyses) -> dict[str, float]:
    assert kind.luminosity_function is not None
    density = kind.density_evolution or InputDensityEvolution()
    luminosity = kind.luminosity_evolution or EvolutionSettings()
    truth = {}
    if analyses.jswml and (density.law == "exponential" or not density.P):
        for method in ("lf_redshift", "mean_probability"):
            truth |= {f"jswml.{method}.P": density.P, f"jswml.{method}.Q": luminosity.Q}
    return truth
