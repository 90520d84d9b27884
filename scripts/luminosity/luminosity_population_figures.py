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
save_figure(job.output.functions, job.origin, functions_figure, populations)
save_figure(job.output.slices, job.origin, slices_figure, populations)
save_figure(job.output.redshifts, job.origin, redshifts_figure, populations)
