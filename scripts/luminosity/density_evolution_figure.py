"""Draw a sample's density evolution."""

from phistar.analyses.density_evolution.figures import evolution_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
save_figure(job.output.evolution, job.origin, evolution_figure, load(job.input.result))
