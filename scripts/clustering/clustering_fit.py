"""Turn a clustering sample's pair counts into correlation functions and power laws."""

from phistar.analyses.clustering.fits import covariance_table, fit_sample, wp_table, xi_table
from phistar.io.result_tables import write_table
from phistar.settings.clustering import FitSettings
from phistar.workflow.job import Job, load, save

job = Job()
name = job.wildcards.subsample
result = fit_sample(
    [load(shard)[name] for shard in job.input.shards],
    [load(batch)[name] for batch in job.input.batches],
    FitSettings.model_validate(job.params.settings),
    seed=job.params.seed,
)
save(job.output.result, result)
write_table(job.output.wp, wp_table(result), job.origin)
write_table(job.output.covariance, covariance_table(result), job.origin)
write_table(job.output.xi, xi_table(result), job.origin)
