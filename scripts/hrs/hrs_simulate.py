"""Simulate the Herschel Reference Survey's catalogue."""

import json

from astropy.table import Table

from phistar.io.files import replacing, write_text
from phistar.papers.hrs.simulate import mock_catalogue, truth
from phistar.resampling.replicates import replicate_rng
from phistar.settings.hrs_simulation import HrsSimulation
from phistar.workflow.job import Job

job = Job()
settings = HrsSimulation.model_validate(job.params.settings)
columns = mock_catalogue(settings, replicate_rng(job.params.seed, 0, "simulation"))
with replacing(job.output.catalogue) as scratch:
    Table(columns, meta={"SIMULATE": True}).write(scratch, overwrite=True)
write_text(job.output.truth, json.dumps(truth(settings)))
