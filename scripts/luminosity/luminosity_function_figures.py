"""Draw a sample's luminosity function."""

from phistar.analyses.luminosity_function.figures import (
    completeness_figure,
    estimators_figure,
    slices_figure,
)
from phistar.results import Origin
from phistar.workflow.drawing import overlays_of, write_figure
from phistar.workflow.job import Job, load, load_unless_failed

job = Job()
result = load(job.input.result)
selection = load_unless_failed(job.input.selection) if job.input.selection else None
overlays = overlays_of(job, result.scale)
write_figure(job, "estimators", estimators_figure, result, job.origin, selection, overlays)
write_figure(job, "slices", slices_figure, result, job.origin)
write_figure(job, "completeness", completeness_figure, result, Origin(**job.params.survey_origin))
