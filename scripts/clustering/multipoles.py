"""Turn the clustering samples' counts in (s, μ) into ξ and its multipoles."""

from phistar.analyses.clustering.multipoles import multipole_tables
from phistar.settings.clustering import FitSettings
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_tables

job = Job()
settings = FitSettings.model_validate(job.params.settings)
groups = list(map(load, job.input.shards))
shards = {
    name: [each[name] for each in groups if name in each] for group in groups for name in group
}
tables = multipole_tables(shards, settings.estimator, settings.errors, job.params.seed)
write_tables(job, tables)
save(job.output.result, tables["multipoles"])
