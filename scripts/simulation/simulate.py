"""Draw the catalogue of a survey that has a `simulation` block and no archive."""

from astropy.table import Table

from phistar.io.files import replacing
from phistar.resampling.replicates import replicate_rng
from phistar.settings.survey import Survey
from phistar.simulate.catalogue import mock_catalogue
from phistar.workflow.job import Job

job = Job()
survey = Survey.model_validate(job.params.survey)
columns = mock_catalogue(survey, replicate_rng(job.params.seed, 0, "simulation"))
with replacing(job.output.catalogue) as scratch:
    Table(columns).write(scratch, format="fits")
