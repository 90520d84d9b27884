"""Draw the evolving fit."""

from phistar.analyses.luminosity_function.model_figures import (
    evolving_functions_figure,
    trends_figure,
)
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
whole, fit = load(job.input.whole), load(job.input.fit)
write_figure(job, "functions", evolving_functions_figure, whole, fit, job.origin)
write_figure(job, "trends", trends_figure, [], fit, whole.scale, job.origin)
