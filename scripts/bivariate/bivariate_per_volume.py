"""Write one pair's ψ per volume, and the functions that follow from it."""

from phistar.analyses.bivariate.fits import with_replicates
from phistar.analyses.bivariate.per_volume import per_volume
from phistar.results import Analysis
from phistar.settings.bivariate import BivariateBootstrap, Pair
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
name = job.wildcards.pair
bootstrap = BivariateBootstrap.model_validate(job.params.bootstrap)
problem, best = load(job.input.fits)[name]
fits = with_replicates(
    problem, best, [load(each)[name] for each in job.input.replicates], bootstrap
)
pair, sample = Pair.model_validate(job.params.pair), load(job.input.sample)
tables, summary = per_volume(problem, pair, sample, fits.select(lambda each: each.psi))
write_analysis(job, Analysis(tables, tables, {"bivariate": {name: {"per_volume": summary}}}))
