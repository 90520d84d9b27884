"""List a simulated survey's inputs, for its summary to show beside what was recovered."""

import json

from phistar.io.files import write_text
from phistar.settings.survey import Survey
from phistar.validation.truth import simulated_truth
from phistar.workflow.job import Job

job = Job()
truth = simulated_truth(Survey.model_validate(job.params.survey))
write_text(job.output.truth, json.dumps(truth, indent=2) + "\n")
