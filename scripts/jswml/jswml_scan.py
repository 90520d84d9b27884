"""Solve JSWML at each Q, for one batch of jackknife replicates."""

from phistar.analyses.jswml.analysis import scan_sample
from phistar.settings.jswml import ScanSettings
from phistar.workflow.job import Job, load, save

job = Job()
sample = load(job.input.sample)
settings = ScanSettings.model_validate(job.params.settings)
region = sample.regions(settings.regions)
save(job.output.scan, scan_sample(sample, settings, region, job.replicates))
