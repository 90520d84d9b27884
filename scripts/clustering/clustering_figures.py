"""Draw a survey's correlation functions, and its bias against luminosity."""

from phistar.analyses.clustering.figures import bias_figure, wp_figure, xi_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
result = load(job.input.result)
save_figure(job.output.wp, wp_figure(result), job.origin)
save_figure(job.output.bias, bias_figure(result), job.origin)
save_figure(job.output.xi, xi_figure(result), job.origin)
