"""Draw a sample's selection function and redshift distribution."""

from phistar.analyses.selection_function.figures import redshifts_figure, selection_figure
from phistar.errors import FitError
from phistar.figures import left_out_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
result = load(job.input.result)
if isinstance(result, FitError):
    for output in ("selection", "redshifts"):
        write_figure(job, output, left_out_figure, result)
else:
    write_figure(job, "selection", selection_figure, result, job.origin)
    write_figure(job, "redshifts", redshifts_figure, result)
