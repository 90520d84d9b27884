"""Choose a clustering sample's galaxies, and draw its randoms."""

from phistar.analyses.clustering_samples import prepare
from phistar.survey.settings.clustering import CatalogueSettings, ClusteringSample
from phistar.workflow.job import Job, load, save

job = Job()
prepared = prepare(
    load(job.input.sample),
    load(job.input.rows) if job.input.rows else None,
    ClusteringSample.model_validate(job.params.choice),
    CatalogueSettings.model_validate(job.params.settings),
    seed=job.params.seed,
)
save(job.output.tracers, prepared)
