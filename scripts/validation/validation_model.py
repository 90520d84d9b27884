"""Set up what a survey's mocks are drawn from: its simulation, or else its fitted models."""

from phistar.settings.survey import Survey
from phistar.settings.validation import ValidationSettings
from phistar.validation.fitted_trials import fitted_trials
from phistar.validation.trials import simulated_trial
from phistar.workflow.job import Job, load, save

job = Job(is_essential=True)
survey = Survey.model_validate(job.params.survey)
settings = ValidationSettings.model_validate(job.params.settings)
if survey.simulation:
    save(job.output.trials, [simulated_trial(survey, populations=settings.populations)])
else:
    loaded = zip(map(load, job.input.rows), map(load, job.input.samples), strict=True)
    samples = dict(zip([None, *survey.populations], loaded, strict=True))
    save(job.output.trials, fitted_trials(survey, samples, settings))
