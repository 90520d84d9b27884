"""Draw the JSWML luminosity functions of a survey's populations together."""

from phistar.analyses.jswml.figures import populations_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
functions = {
    name: load(path)[0] for name, path in zip(job.params.names, job.input.drawn, strict=True)
}
save_figure(job.output.figure, job.origin, populations_figure, functions)
