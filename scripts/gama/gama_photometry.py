"""Tabulate GAMA's magnitude differences, redshift success and weights."""

from phistar.io.summary import write_summary
from phistar.io.tables import read_catalogue
from phistar.papers.gama.photometry import (
    MAIN_SURVEY,
    magnitude_differences,
    success_curve,
    weights,
)
from phistar.results import merge
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_tables

job = Job()
catalogue = read_catalogue(job.input.catalogue)
targets = catalogue.subset(catalogue.where(MAIN_SURVEY))
populations = dict(zip(job.params.populations, map(load, job.input.populations), strict=True))
results = {
    "magnitude_differences": magnitude_differences(targets, populations),
    "redshift_success": success_curve(targets),
    "weights": weights(load(job.input.sample)),
}
tables = {name: table for name, (table, _) in results.items()}
write_tables(job, tables)
write_summary(job.output.summary, {"photometry": merge(*(part for _, part in results.values()))})
save(job.output.tables, tables)
