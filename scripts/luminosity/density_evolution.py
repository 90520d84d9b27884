"""Fit the evolution of a sample's density, and of its luminosities."""

from phistar.analyses.density_evolution.analysis import analyse
from phistar.settings.luminosity import DensityEvolutionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
settings = DensityEvolutionSettings.model_validate(job.params.settings)
write_analysis(job, analyse(load(job.input.sample), settings))
