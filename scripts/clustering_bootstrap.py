"""Count the pairs of a batch of bootstraps of a clustering sample's galaxies."""

from phistar.analyses.clustering_counts import count_bootstraps
from phistar.survey.settings.clustering import CountSettings
from phistar.workflow.job import Job, load, save

job = Job()
facts, galaxies, randoms = load(job.input.tracers)
batch = count_bootstraps(
    facts,
    galaxies,
    randoms,
    CountSettings.model_validate(job.params.settings),
    replicates=job.replicates,
    seed=job.params.seed,
)
save(job.output.batch, batch)
