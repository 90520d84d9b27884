"""Draw a sample's luminosity function."""

from phistar.analyses.luminosity_function.figures import (
    completeness_figure,
    estimators_figure,
    slices_figure,
)
from phistar.figures import save_figure
from phistar.workflow.job import Job, load, load_unless_failed

job = Job()
result = load(job.input.result)
selection = load_unless_failed(job.input.selection) if job.input.selection else None
save_figure(job.output.estimators, job.origin, estimators_figure, result, selection)
save_figure(job.output.slices, job.origin, slices_figure, result)
save_figure(job.output.completeness, job.origin, completeness_figure, result)
