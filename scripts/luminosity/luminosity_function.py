"""Estimate a sample's luminosity function, and check the sample's completeness."""

from phistar.analyses.luminosity_function.analysis import analyse
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
settings = LuminosityFunctionSettings.model_validate(job.params.settings)
write_analysis(job, analyse(load(job.input.sample), settings))
