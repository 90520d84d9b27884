"""Repeat every bivariate fit in one batch of bootstrap replicates."""

from phistar.analyses.bivariate.fits import bootstrap_pair
from phistar.settings.bivariate import BivariateBootstrap
from phistar.workflow.job import Job, load, save

job = Job()
settings = BivariateBootstrap.model_validate(job.params.bootstrap)
spread = list(map(settings.replicate_at, job.replicates))
replicates = {
    name: bootstrap_pair(
        problem,
        best,
        spread if problem.settings.compare else job.replicates,
        settings,
        seed=job.params.seed,
    )
    for name, (problem, best) in load(job.input.fits).items()
}
save(job.output.replicates, replicates)
