"""Draw the JSWML luminosity functions of a survey's populations together."""

from phistar.plots.jswml import populations_figure
from phistar.plots.style import save_figure
from phistar.workflow.job import Job, load

job = Job()
binned = {}
for name, path in zip(job.params.names, job.input.tables, strict=True):
    tables, scale = load(path)
    binned[name] = tables["luminosity_function"]
save_figure(job.output.figure, populations_figure(binned, scale), job.origin)
