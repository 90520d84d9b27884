"""Draw one pair's ψ per volume, and the functions that follow from it."""

from phistar.analyses.bivariate.per_volume_figure import per_volume_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
save_figure(
    job.output.figure, job.origin, per_volume_figure, load(job.input.result), job.params.labels
)
