"""Rank models of a sample's luminosity function."""

from phistar.analyses.luminosity_function.ranking import compare_models
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_job_summary, write_tables

job = Job()
settings = LuminosityFunctionSettings.model_validate(job.params.settings)
table, summary = compare_models(load(job.input.sample), settings, load(job.input.whole))
write_tables(job, {"models": table})
write_job_summary(job, summary)
