"""Draw the fits in redshift slices, beside the evolving fit if there is one."""

from phistar.analyses.luminosity_function.model_figures import slice_functions_figure, trends_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load, load_unless_failed

job = Job()
fits = load(job.input.fits)
evolving = load_unless_failed(job.input.evolving) if job.input.evolving else None
save_figure(job.output.functions, job.origin, slice_functions_figure, load(job.input.whole), fits)
save_figure(job.output.trends, job.origin, trends_figure, fits, evolving)
