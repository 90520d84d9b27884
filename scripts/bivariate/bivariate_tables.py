"""Write one pair's tables and summary, with bootstrap errors."""

from phistar.analyses.bivariate.curves import curve_tables
from phistar.analyses.bivariate.fits import with_replicates
from phistar.analyses.bivariate.ratio import ratio_distribution
from phistar.analyses.bivariate.summary import ranking_tables, summarise_pair
from phistar.io.summary import write_summary
from phistar.settings.bivariate import BivariateBootstrap, Pair
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_tables

job = Job()
name = job.wildcards.pair
pair = Pair.model_validate(job.params.pair)
bootstrap = BivariateBootstrap.model_validate(job.params.bootstrap)
problem, best = load(job.input.fits)[name]
fits = with_replicates(
    problem, best, [load(each)[name] for each in job.input.replicates], bootstrap
)

ratio, of_ratio = ratio_distribution(problem, fits.select(lambda each: each.psi))
summary = summarise_pair(problem, pair, fits, of_ratio)
curves = curve_tables(problem, pair, fits) | {"ratio": ratio}
write_tables(job, ranking_tables(summary) | curves)
write_summary(job.output.summary, {"bivariate": {name: summary}})
save(job.output.curves, (curves, summary["rho"]))
