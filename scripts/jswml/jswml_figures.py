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
figures = {
    "luminosity_function": luminosity_function_figure(functions),
    "evolution": evolution_figure(tables, read_summary(job.input.summary)),
    "overdensity": overdensity_figure(tables["overdensity"]),
    "slices": slices_figure(functions),
}
for name, figure in figures.items():
    save_figure(job.output[name], figure, job.origin)
