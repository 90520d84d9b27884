"""Fit a sample's luminosity function in each redshift slice."""

from phistar.analyses.luminosity_function.slice_fits import analyse_slices
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
settings = LuminosityFunctionSettings.model_validate(job.params.settings)
write_analysis(job, analyse_slices(load(job.input.sample), settings, load(job.input.whole)))
