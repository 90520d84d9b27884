"""Fit kcorrect's templates to each galaxy of a catalogue."""

from phistar.survey.sed_fit import fit_seds
from phistar.survey.settings.sample import SampleSettings
from phistar.survey.tables import read_catalogue
from phistar.workflow.job import Job, save

job = Job()
settings = SampleSettings.model_validate(job.params.settings)
save(job.output.columns, fit_seds(read_catalogue(job.input.catalogue), settings))
