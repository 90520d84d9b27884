"""Draw the multipoles of a survey's clustering samples."""

from phistar.analyses.clustering.unfitted_figures import multipoles_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
save_figure(job.output.figure, job.origin, multipoles_figure, load(job.input.result))
