"""Repeat every bivariate fit in one batch of bootstrap replicates."""

from phistar.analyses.bivariate_fits import bootstrap_pair
from phistar.workflow.job import Job, load, save

job = Job()
options = {"seed": job.params.seed, "draws": job.params.draws}
replicates = {
    name: bootstrap_pair(problem, best, job.replicates, **options)
    for name, (problem, best) in load(job.input.fits).items()
}
save(job.output.replicates, replicates)
