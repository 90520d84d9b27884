"""Write one pair's tables and summary, with bootstrap errors."""

from phistar.analyses.bivariate.analysis import ranking_tables, summarise_pair
from phistar.analyses.bivariate.curves import curve_tables
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.io.summary import write_summary
from phistar.settings.bivariate import BivariateBootstrap, Pair
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_tables

job = Job()
name = job.wildcards.pair
pair = Pair.model_validate(job.params.pair)
bootstrap = BivariateBootstrap.model_validate(job.params.bootstrap)
problem, best = load(job.input.fits)[name]
replicates = [each for batch in job.input.replicates for each in load(batch)[name]]
fits = Bootstrapped(best, replicates[: bootstrap.replicates], bootstrap.fraction(len(problem.x)))

summary = summarise_pair(problem, pair, fits)
curves = curve_tables(problem, pair, fits)
write_tables(job, ranking_tables(summary) | curves)
write_summary(job.output.summary, {"bivariate": {name: summary}})
save(job.output.curves, (curves, summary["rho"]))
