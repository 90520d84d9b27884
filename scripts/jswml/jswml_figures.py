"""Draw the figures of one sample's JSWML analysis."""

from phistar.analyses.jswml.evolution_figure import evolution_figure
from phistar.analyses.jswml.figures import (
    luminosity_function_figure,
    overdensity_figure,
    slices_figure,
)
from phistar.io.summary import read_summary
from phistar.workflow.drawing import overlays_of, write_figure
from phistar.workflow.job import Job, load

job = Job()
functions, tables = load(job.input.drawn)
summary, origin = read_summary(job.input.summary), job.origin
overlays = overlays_of(job, functions.scale)
write_figure(job, "luminosity_function", luminosity_function_figure, functions, origin, overlays)
write_figure(job, "evolution", evolution_figure, tables, summary, functions.scale, origin)
write_figure(job, "overdensity", overdensity_figure, tables["overdensity"])
write_figure(job, "slices", slices_figure, functions, origin)
