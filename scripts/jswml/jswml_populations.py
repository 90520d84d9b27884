"""Draw the JSWML luminosity functions of a survey's populations together."""

from phistar.analyses.jswml.figures import populations_figure
from phistar.workflow.drawing import origins_of, write_figure
from phistar.workflow.job import Job, load_by_name

job = Job()
functions = {
    name: each[0] for name, each in load_by_name(job.params.names, job.input.drawn).items()
}
write_figure(job, "figure", populations_figure, functions, origins_of(job, functions))
