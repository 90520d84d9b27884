"""Take a named part of a survey's sample."""

from phistar.analyses.sample import summarise_sample
from phistar.survey.populations import select_population
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_job_summary

job = Job()
rows, sample = select_population(load(job.input.rows), load(job.input.sample), **job.params.choice)
save(job.output.sample, sample)
save(job.output.rows, rows)
write_job_summary(job, summarise_sample(len(rows), sample))
