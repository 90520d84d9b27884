"""Draw the luminosity functions and redshifts of a survey's populations together."""

from phistar.analyses.luminosity_function.population_figures import (
    functions_figure,
    redshifts_figure,
    slices_figure,
)
from phistar.workflow.drawing import origins_of, write_figure
from phistar.workflow.job import Job, load_by_name

job = Job()
populations = load_by_name(job.params.names, job.input.results)
origins = origins_of(job, populations)
write_figure(job, "functions", functions_figure, populations, origins)
write_figure(job, "slices", slices_figure, populations, origins)
write_figure(job, "redshifts", redshifts_figure, populations)
