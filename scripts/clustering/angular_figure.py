"""Draw a survey's angular correlation function."""

from phistar.analyses.clustering.unfitted_figures import angular_figure
from phistar.workflow.drawing import overlays_of, write_figure
from phistar.workflow.job import Job, load

job = Job()
write_figure(job, "figure", angular_figure, load(job.input.result), overlays_of(job))
