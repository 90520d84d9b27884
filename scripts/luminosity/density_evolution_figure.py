"""Draw a sample's density evolution."""

from phistar.analyses.density_evolution.figures import evolution_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
write_figure(job, "evolution", evolution_figure, load(job.input.result))
