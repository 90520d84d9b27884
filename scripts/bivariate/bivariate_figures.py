"""Draw one pair's bivariate density and its marginals."""

from phistar.analyses.bivariate.figures import density_figure, marginals_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
curves, rho = load(job.input.curves)
save_figure(job.output.density, job.origin, density_figure, curves, rho, job.params.labels)
save_figure(job.output.marginals, job.origin, marginals_figure, curves, job.params.labels)
