"""Draw the evolving fit."""

from phistar.analyses.luminosity_function.model_figures import (
    evolving_functions_figure,
    trends_figure,
)
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
whole, fit = load(job.input.whole), load(job.input.fit)
save_figure(job.output.functions, job.origin, evolving_functions_figure, whole, fit)
save_figure(job.output.trends, job.origin, trends_figure, [], fit)
