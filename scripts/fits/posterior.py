"""Set up the posterior that the chains sample."""

from phistar.analyses.luminosity_function.posterior import prepare
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load, save

job = Job()
settings = LuminosityFunctionSettings.model_validate(job.params.settings)
save(job.output.posterior, prepare(load(job.input.sample), settings, load(job.input.whole)))
