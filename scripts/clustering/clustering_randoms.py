"""Choose the galaxies of a group of clustering samples, and draw their randoms."""

from phistar.analyses.clustering.samples import prepare
from phistar.settings.clustering import CatalogueSettings, ClusteringSample
from phistar.workflow.job import Job, load, save

job = Job()
settings = CatalogueSettings.model_validate(job.params.settings)
prepared = {
    name: prepare(
        load(job.input.samples[place]),
        load(job.input.rows[place]) if job.input.rows else None,
        ClusteringSample.model_validate(choice),
        settings,
        seed=job.params.seed,
        skip_checks=job.params.skip_checks,
    )
    for place, (name, choice) in enumerate(job.params.choices.items())
}
save(job.output.tracers, prepared)
