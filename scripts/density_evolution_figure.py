"""Draw a sample's density evolution."""

from phistar.plots.density_evolution import evolution_figure
from phistar.plots.style import save_figure
from phistar.workflow.job import Job, load

job = Job()
save_figure(job.output.evolution, evolution_figure(load(job.input.result)), job.origin)
