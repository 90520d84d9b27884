"""Draw one pair's marginals."""

from phistar.analyses.bivariate.curves import marginal_tables
from phistar.analyses.bivariate.figures import marginals_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
curves = marginal_tables(*load(job.input.fits)[job.wildcards.pair])
save_figure(job.output.marginals, job.origin, marginals_figure, curves, job.params.labels)
