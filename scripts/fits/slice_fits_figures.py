"""Draw the fits in redshift slices, beside the evolving fit if there is one."""

from phistar.analyses.luminosity_function.model_figures import slice_functions_figure, trends_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load, load_unless_failed

job = Job()
whole, fits = load(job.input.whole), load(job.input.fits)
evolving = load_unless_failed(job.input.evolving) if job.input.evolving else None
write_figure(job, "functions", slice_functions_figure, whole, fits, job.origin)
write_figure(job, "trends", trends_figure, fits, evolving, whole.scale, job.origin)
