"""Draw GAMA's magnitude differences, redshift success and weights."""

from phistar.papers.gama.figures import (
    magnitude_differences_figure,
    redshift_success_figure,
    weights_figure,
)
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
tables = load(job.input.tables)
drawings = {
    "magnitude_differences": magnitude_differences_figure,
    "redshift_success": redshift_success_figure,
    "weights": weights_figure,
}
for name, draw in drawings.items():
    write_figure(job, name, draw, tables[name])
