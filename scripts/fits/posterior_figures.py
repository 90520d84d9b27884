"""Draw a posterior, and its band on the luminosity function."""

from phistar.analyses.luminosity_function.model_figures import band_figure, corner_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
posterior = load(job.input.result)
save_figure(job.output.corner, job.origin, corner_figure, posterior)
save_figure(job.output.band, job.origin, band_figure, load(job.input.whole), posterior)
