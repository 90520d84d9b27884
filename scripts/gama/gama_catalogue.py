"""Join GAMA's tables into one catalogue."""

from astropy.table import Table

from phistar.io.files import replacing
from phistar.io.tables import read_catalogue
from phistar.papers.gama.archive import assemble_gama
from phistar.workflow.job import Job

job = Job()
paths = zip(job.params.names, job.input.tables, strict=True)
catalogue = assemble_gama({name: read_catalogue(path, []) for name, path in paths})
with replacing(job.output.catalogue) as scratch:
    Table(catalogue.columns).write(scratch, overwrite=True)
