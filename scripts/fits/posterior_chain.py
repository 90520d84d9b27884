"""Run one chain of a posterior."""

from phistar.workflow.job import Job, load, save

job = Job()
chain = load(job.input.posterior).chain(
    int(job.wildcards.chain), job.params.samples, job.params.seed
)
save(job.output.chain, chain)
