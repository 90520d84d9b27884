"""Fit the marginals and copulas of each pair of columns."""

from phistar.analyses.bivariate.columns import read_pair
from phistar.analyses.bivariate.fits import fit_pair
from phistar.settings.bivariate import BivariateFitSettings
from phistar.workflow.job import Job, load, save

job = Job()
settings = BivariateFitSettings.model_validate(job.params.settings)
rows, sample = load(job.input.rows), load(job.input.sample)
problems = {name: read_pair(rows, pair, settings, sample) for name, pair in settings.pairs.items()}
save(job.output.fits, {name: (problem, fit_pair(problem)) for name, problem in problems.items()})
