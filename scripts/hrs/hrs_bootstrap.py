"""Repeat the HRS's variations of ρ, and Gehan's test, in one batch of bootstrap replicates."""

from phistar.papers.hrs.variations import examine
from phistar.workflow.job import Job, load, save

job = Job()
findings = examine(load(job.input.rows), seed=job.params.seed, replicates=job.replicates)
save(job.output.replicates, findings)
