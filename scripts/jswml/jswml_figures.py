"""Draw the figures of one sample's JSWML analysis."""

from phistar.analyses.jswml.evolution_figure import evolution_figure
from phistar.analyses.jswml.figures import (
    luminosity_function_figure,
    overdensity_figure,
    slices_figure,
)
from phistar.figures import save_figure
from phistar.io.summary import read_summary
from phistar.workflow.job import Job, load

job = Job()
functions, tables = load(job.input.drawn)
summary, origin = read_summary(job.input.summary), job.origin
save_figure(job.output.luminosity_function, origin, luminosity_function_figure, functions)
save_figure(job.output.evolution, origin, evolution_figure, tables, summary)
save_figure(job.output.overdensity, origin, overdensity_figure, tables["overdensity"])
save_figure(job.output.slices, origin, slices_figure, functions)
