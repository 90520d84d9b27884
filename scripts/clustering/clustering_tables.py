"""Gather a survey's clustering samples, and compare their bias."""

from phistar.analyses.clustering.comparison import compare, fits_table, samples_table, summarise
from phistar.io.result_tables import write_table
from phistar.io.summary import write_summary
from phistar.workflow.job import Job, load, save

job = Job()
samples = dict(zip(job.params.names, map(load, job.input.results), strict=True))
result = compare(samples, job.params.ratios)
save(job.output.result, result)
write_table(job.output.samples, samples_table(result), job.origin)
write_table(job.output.fits, fits_table(result), job.origin)
write_summary(job.output.summary, summarise(result))
