"""Redraw the photometric redshifts, and find the 1/Vmax luminosity function, in a batch."""

from functools import partial

from phistar.analyses.luminosity_function.photometric_redshifts import realise
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.workflow.job import Job, load, save

job = Job()
realisation = partial(
    realise,
    load(job.input.sample),
    load(job.input.rows).where(job.params.photometric),
    LuminosityFunctionSettings.model_validate(job.params.settings),
    load(job.input.result).edges,
    sigma=job.params.sigma,
    seed=job.params.seed,
)
save(job.output.batch, [realisation(replicate=replicate) for replicate in job.replicates])
