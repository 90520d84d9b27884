"""Join GAMA's tables into one catalogue."""

from astropy.table import Table

from phistar.report.files import replacing
from phistar.survey.archives.gama import assemble_gama
from phistar.survey.tables import read_catalogue
from phistar.workflow.job import Job

job = Job()
paths = {name: path for name, path in job.input.items() if name != "checked"}
catalogue = assemble_gama({name: read_catalogue(path) for name, path in paths.items()})
with replacing(job.output.catalogue) as scratch:
    Table(catalogue.columns).write(scratch, overwrite=True)
