"""Draw one pair's bivariate density."""

from phistar.analyses.bivariate.figures import density_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
curves, rho = load(job.input.curves)
save_figure(job.output.density, job.origin, density_figure, curves, rho, job.params.labels)
