"""Give IRAS point sources the redshifts of their 2MRS counterparts."""

from astropy.table import Table

from phistar.io.files import replacing
from phistar.io.tables import read_catalogue
from phistar.papers.iifscz.iras_2mrs import match_iras_to_2mrs
from phistar.workflow.job import Job

job = Job()
columns = match_iras_to_2mrs(read_catalogue(job.input.psc), read_catalogue(job.input.twomrs))
with replacing(job.output.catalogue) as scratch:
    Table(columns).write(scratch, format="fits")
