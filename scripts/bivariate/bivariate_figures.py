"""Draw one pair's bivariate density."""

from phistar.analyses.bivariate.figures import density_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
curves, rho = load(job.input.curves)
write_figure(job, "density", density_figure, curves, rho, job.params.labels, job.origin)
