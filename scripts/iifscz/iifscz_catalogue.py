"""Read the IIFSCz from its authors' file."""

from astropy.table import Table

from phistar.io.files import replacing
from phistar.papers.iifscz.archive import read_iifscz
from phistar.workflow.job import Job

job = Job()
with replacing(job.output.catalogue) as scratch:
    Table(read_iifscz(job.input.file)).write(scratch, format="fits")
