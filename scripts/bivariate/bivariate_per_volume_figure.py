"""Draw one pair's ψ per volume, and the functions that follow from it."""

from phistar.analyses.bivariate.per_volume_figure import per_volume_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
write_figure(
    job, "figure", per_volume_figure, load(job.input.result), job.params.labels, job.origin
)
