"""Repeat the JSWML analysis without the cap on weights, and compare."""

from phistar.analyses.jswml.comparisons import cap_table, without_cap
from phistar.io.result_tables import write_table
from phistar.io.summary import read_summary, write_summary
from phistar.settings.jswml import JswmlSettings
from phistar.workflow.job import Job, load

job = Job()
uncapped = without_cap(load(job.input.sample), JswmlSettings.model_validate(job.params.settings))
write_summary(job.output.summary, uncapped)
write_table(job.output.comparison, cap_table(read_summary(job.input.summary), uncapped), job.origin)
