"""Estimate a sample's selection function."""

from phistar.analyses.selection_function.analysis import analyse
from phistar.settings.luminosity import SelectionFunctionSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
settings = SelectionFunctionSettings.model_validate(job.params.settings)
condition = job.params.photometric
photometric = load(job.input.rows).where(condition) if condition else None
write_analysis(job, analyse(load(job.input.sample), settings, photometric=photometric))
