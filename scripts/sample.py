"""Turn a survey's catalogue into its sample."""

from phistar.analyses.sample import cuts_table, summarise_sample
from phistar.report.summary import write_summary
from phistar.report.tables import write_table
from phistar.survey.selecting import select
from phistar.survey.settings.sample import SampleSettings
from phistar.survey.tables import read_catalogue
from phistar.workflow.job import Job, load, save

job = Job()
settings = SampleSettings.model_validate(job.params.settings)
catalogue = read_catalogue(job.input.catalogue)
if job.input.sed_fit:
    catalogue = catalogue.with_columns(load(job.input.sed_fit))
selected = select(catalogue, settings)
save(job.output.sample, selected.sample)
save(job.output.rows, selected.rows)
write_table(job.output.cuts, cuts_table(selected.cuts), job.origin)
write_summary(job.output.summary, summarise_sample(len(selected.rows), selected.sample))
