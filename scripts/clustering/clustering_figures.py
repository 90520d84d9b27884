"""Draw a survey's correlation functions, and its bias against luminosity."""

from phistar.analyses.clustering.figures import bias_figure, wp_figure, xi_figure
from phistar.workflow.drawing import overlays_of, write_figure
from phistar.workflow.job import Job, load

job = Job()
result = load(job.input.result)
write_figure(job, "wp", wp_figure, result, job.origin, overlays_of(job))
write_figure(job, "bias", bias_figure, result, job.origin)
write_figure(job, "xi", xi_figure, result, job.origin)
