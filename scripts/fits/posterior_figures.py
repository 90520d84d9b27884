"""Draw a posterior, and its band on the luminosity function."""

from phistar.analyses.luminosity_function.model_figures import band_figure, corner_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
whole, posterior = load(job.input.whole), load(job.input.result)
write_figure(job, "corner", corner_figure, posterior, whole.scale, job.origin)
write_figure(job, "band", band_figure, whole, posterior, job.origin)
