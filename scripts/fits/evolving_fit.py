"""Fit an evolving luminosity function to all of a sample."""

from phistar.analyses.luminosity_function.evolving_fit import analyse_evolving
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
settings = LuminosityFunctionSettings.model_validate(job.params.settings)
write_analysis(job, analyse_evolving(load(job.input.sample), settings, load(job.input.whole)))
