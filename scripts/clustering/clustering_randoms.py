"""Choose the galaxies of a group of clustering samples, and draw their randoms."""

from itertools import repeat

from phistar.analyses.clustering.samples import prepare
from phistar.settings.clustering import CatalogueSettings, ClusteringSample
from phistar.workflow.job import Job, load, save

job = Job()
settings = CatalogueSettings.model_validate(job.params.settings)
rows = map(load, job.input.rows) if job.input.rows else repeat(None)
parents = zip(map(load, job.input.samples), rows, strict=False)
options = {"seed": job.params.seed, "skip_checks": job.params.skip_checks}
prepared = {}
for name, keys in job.params.choices.items():
    choice, own = ClusteringSample.model_validate(keys), next(parents)
    partner = next(parents) if choice.cross else None
    prepared[name] = prepare(*own, choice, settings, **options, partner=partner)
save(job.output.tracers, prepared)
