"""Simulate the tables of GAMA's archive."""

from astropy.table import Table

from phistar.io.files import replacing
from phistar.papers.gama.simulate import draw_tables
from phistar.resampling.replicates import replicate_rng
from phistar.settings.survey import Survey
from phistar.workflow.job import Job

job = Job()
survey = Survey.model_validate(job.params.survey)
for name, rows in draw_tables(survey, replicate_rng(job.params.seed, 0, "simulation")).items():
    with replacing(job.output[name]) as scratch:
        Table(rows.columns, units=rows.units, meta={"SIMULATE": True}).write(scratch, format="fits")
