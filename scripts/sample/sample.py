"""Turn a survey's catalogue into its sample."""

from pathlib import Path

from phistar.analyses.sample import cuts_table, summarise_sample
from phistar.io.result_tables import write_table
from phistar.settings.sample import SampleSettings
from phistar.survey.cuts import select
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_job_summary

job = Job(is_essential=True)
settings = SampleSettings.model_validate(job.params.settings)
seds = load(job.input.sed_fit) if job.input.sed_fit else None
selected = select(Path(job.input.catalogue), settings, seds=seds, simulated=job.origin.simulated)
save(job.output.sample, selected.sample)
save(job.output.rows, selected.rows)
write_table(job.output.cuts, cuts_table(selected.cuts), job.origin)
write_job_summary(job, summarise_sample(len(selected.rows), selected.sample, selected.corrections))
