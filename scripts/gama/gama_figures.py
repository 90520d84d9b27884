"""Draw GAMA's magnitude differences, redshift success and weights."""

from phistar.figures import save_figure
from phistar.papers.gama.figures import (
    magnitude_differences_figure,
    redshift_success_figure,
    weights_figure,
)
from phistar.workflow.job import Job, load

job = Job()
tables = load(job.input.tables)
drawings = {
    "magnitude_differences": magnitude_differences_figure,
    "redshift_success": redshift_success_figure,
    "weights": weights_figure,
}
for name, draw in drawings.items():
    save_figure(job.output[name], job.origin, draw, tables[name])
