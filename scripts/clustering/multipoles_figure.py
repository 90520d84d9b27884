"""Draw the multipoles of a survey's clustering samples."""

from phistar.analyses.clustering.unfitted_figures import multipoles_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
write_figure(job, "figure", multipoles_figure, load(job.input.result), job.origin)
