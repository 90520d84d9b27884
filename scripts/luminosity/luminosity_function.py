"""Estimate a sample's luminosity function, and check the sample's completeness."""

from phistar.analyses.luminosity_function.analysis import analyse
from phistar.analyses.luminosity_function.outliers import identities
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
settings = LuminosityFunctionSettings.model_validate(job.params.settings)
analysis = analyse(
    load(job.input.sample),
    settings,
    lambda chosen: identities(load(job.input.rows), job.params.id_column, chosen),
)
write_analysis(job, analysis)
