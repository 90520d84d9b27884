"""Fit kcorrect's templates to each galaxy of a catalogue."""

from phistar.io.tables import read_catalogue
from phistar.settings.sample import SampleSettings
from phistar.survey.sed_fit import fit_seds
from phistar.workflow.job import Job, save

job = Job(is_essential=True)
settings = SampleSettings.model_validate(job.params.settings)
catalogue = read_catalogue(job.input.catalogue, settings.expressions, table=settings.table)
save(job.output.columns, fit_seds(catalogue, settings))
