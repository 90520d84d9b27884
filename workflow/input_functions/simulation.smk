# Surveys that are drawn from their `simulation` block.

DRAWN_SURVEYS = [
    name for name, survey in PLAN.surveys.items() if survey.simulation and not survey.simulation.hrs
]
for name in DRAWN_SURVEYS:
    source = PLAN.surveys[name].catalogue
    if source and getattr(source, "archive", None) not in ("gama", "iifscz"):
        refuse(f"{name}: give a catalogue or a simulation, not both")


def simulated_survey(wildcards):
    """The param that holds what a simulation draws, and how it is observed."""
    return as_param(survey_of(wildcards), include=SAMPLE_KEYS | {"simulation"})


def whole_survey(wildcards):
    return as_param(survey_of(wildcards), exclude={"title", "validation", "figures"})


def simulation_files(wildcards):
    """The masks and templates that a simulation reads."""
    simulation = survey_of(wildcards).simulation
    return sample_files(wildcards) + sources(*(simulation.paths() if simulation else []))
