"""Draw a survey, and write it in the format of the IIFSCz's authors."""

from phistar.io.files import write_text
from phistar.papers.iifscz.archive import format_iifscz
from phistar.papers.iifscz.simulate import mock_fields
from phistar.resampling.replicates import replicate_rng
from phistar.settings.survey import Survey
from phistar.workflow.job import Job

job = Job()
survey = Survey.model_validate(job.params.survey)
fields = mock_fields(survey, replicate_rng(job.params.seed, 0, "simulation"))
write_text(job.output.file, format_iifscz(fields))
