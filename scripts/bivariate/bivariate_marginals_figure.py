"""Draw one pair's marginals."""

from phistar.analyses.bivariate.curves import marginal_tables
from phistar.analyses.bivariate.figures import marginals_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
curves = marginal_tables(*load(job.input.fits)[job.wildcards.pair])
write_figure(job, "marginals", marginals_figure, curves, job.params.labels, job.origin)
