"""Draw the luminosity functions and redshifts of a survey's populations together."""

from phistar.analyses.luminosity_function.population_figures import (
    functions_figure,
    redshifts_figure,
    slices_figure,
)
from phistar.figures import save_figure
from phistar.workflow.job import Job, load_by_name

job = Job()
populations = load_by_name(job.params.names, job.input.results)
save_figure(job.output.functions, job.origin, functions_figure, populations)
save_figure(job.output.slices, job.origin, slices_figure, populations)
save_figure(job.output.redshifts, job.origin, redshifts_figure, populations)
