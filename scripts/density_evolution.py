"""Fit the evolution of a sample's density, and of its luminosities."""

from phistar.analyses.density_evolution import analyse
from phistar.report.summary import write_summary
from phistar.report.tables import write_table
from phistar.survey.settings.luminosity import DensityEvolutionSettings
from phistar.workflow.job import Job, load, save

job = Job()
settings = DensityEvolutionSettings.model_validate(job.params.settings)
analysis = analyse(load(job.input.sample), settings)
save(job.output.result, analysis.result)
for name, table in analysis.tables.items():
    write_table(job.output[name], table, job.origin)
write_summary(job.output.summary, analysis.summary)
