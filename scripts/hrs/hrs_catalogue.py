"""Assemble the Herschel Reference Survey's catalogue from its three public tables."""

from astropy.table import Table

from phistar.io.files import replacing
from phistar.io.tables import read_catalogue
from phistar.papers.hrs.archive import assemble
from phistar.workflow.job import Job

job = Job()
tables = {name: read_catalogue(job.input[name]) for name in ("cortese", "ciesla", "saga")}
with replacing(job.output.catalogue) as scratch:
    Table(assemble(**tables)).write(scratch, overwrite=True)
