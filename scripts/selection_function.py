"""Estimate a sample's selection function."""

from phistar.analyses.selection_function import analyse
from phistar.report.summary import write_summary
from phistar.report.tables import write_table
from phistar.survey.settings.luminosity import SelectionFunctionSettings
from phistar.workflow.job import Job, load, save

job = Job()
settings = SelectionFunctionSettings.model_validate(job.params.settings)
condition = job.params.photometric
photometric = load(job.input.rows).where(condition) if condition else None
analysis = analyse(load(job.input.sample), settings, photometric=photometric)
save(job.output.result, analysis.result)
for name, table in analysis.tables.items():
    write_table(job.output[name], table, job.origin)
write_summary(job.output.summary, analysis.summary)
