"""Draw a survey's correlation functions, and its bias against luminosity."""

from phistar.analyses.clustering.figures import bias_figure, wp_figure, xi_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
result = load(job.input.result)
save_figure(job.output.wp, job.origin, wp_figure, result)
save_figure(job.output.bias, job.origin, bias_figure, result)
save_figure(job.output.xi, job.origin, xi_figure, result)
