"""Draw a sample's selection function and redshift distribution."""

from phistar.analyses.selection_function.figures import redshifts_figure, selection_figure
from phistar.errors import FitError
from phistar.figures import left_out_figure, save_figure
from phistar.workflow.job import Job, load

job = Job()
result = load(job.input.result)
for paths, draw in (
    (job.output.selection, selection_figure),
    (job.output.redshifts, redshifts_figure),
):
    save_figure(
        paths, job.origin, left_out_figure if isinstance(result, FitError) else draw, result
    )
