"""Draw the luminosity functions and redshifts of a survey's populations together."""

from phistar.analyses.luminosity_function.population_figures import (
    functions_figure,
    redshifts_figure,
    slices_figure,
)
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
populations = dict(zip(job.params.names, map(load, job.input.results), strict=True))
save_figure(job.output.functions, functions_figure(populations), job.origin)
save_figure(job.output.slices, slices_figure(populations), job.origin)
save_figure(job.output.redshifts, redshifts_figure(populations), job.origin)
