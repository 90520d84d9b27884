"""Draw one pair's bivariate density and its marginals."""

from phistar.plots.bivariate import plot_density, plot_marginals
from phistar.plots.style import save_figure
from phistar.workflow.job import Job, load

job = Job()
curves, rho = load(job.input.curves)
save_figure(job.output.density, plot_density(curves, rho, job.params.labels), job.origin)
save_figure(job.output.marginals, plot_marginals(curves, job.params.labels), job.origin)
