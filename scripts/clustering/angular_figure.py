"""Draw a survey's angular correlation function."""

from phistar.analyses.clustering.unfitted_figures import angular_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
save_figure(job.output.figure, job.origin, angular_figure, load(job.input.result))
