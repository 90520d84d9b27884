"""Draw a sample's selection function and redshift distribution."""

from phistar.analyses.selection_function.figures import redshifts_figure, selection_figure
from phistar.figures import save_figure
from phistar.workflow.job import Job, load

job = Job()
result = load(job.input.result)
save_figure(job.output.selection, job.origin, selection_figure, result)
save_figure(job.output.redshifts, job.origin, redshifts_figure, result)
