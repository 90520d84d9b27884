"""Draw the JSWML luminosity functions of a survey's populations together."""

from phistar.plots.jswml import populations_figure
from phistar.plots.style import save_figure
from phistar.workflow.job import Job, load

job = Job()
functions = {
    name: load(path)[0] for name, path in zip(job.params.names, job.input.drawn, strict=True)
}
save_figure(job.output.figure, populations_figure(functions), job.origin)
