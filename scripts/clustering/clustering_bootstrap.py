"""Count the pairs in a batch of bootstraps of the galaxies, for a group of clustering samples."""

from phistar.analyses.clustering.counts import count_bootstraps
from phistar.settings.clustering import CountSettings
from phistar.workflow.job import Job, load, save

job = Job()
settings = CountSettings.model_validate(job.params.settings)
batches = {
    name: count_bootstraps(prepared, settings, replicates=job.replicates, seed=job.params.seed)
    for name, prepared in load(job.input.tracers).items()
}
save(job.output.batch, batches)
