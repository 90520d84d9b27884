"""Draw and analyse a batch of mocks."""

from phistar.validation.run_mocks import run_mocks
from phistar.workflow.job import Job, load, save

job = Job(is_essential=True)
save(job.output.mocks, run_mocks(load(job.input.trials), job.replicates, seed=job.params.seed))
