"""Merge the summaries of a survey's analyses and populations."""

import json
from pathlib import Path

from phistar.io.summary import describe_origin, notice_unmatched_inputs, read_summary, with_inputs
from phistar.results import merge
from phistar.workflow.job import Job
from phistar.workflow.outputs import write_job_summary

job = Job()
parts = [describe_origin(job.origin)]
for file, population in zip(job.input.parts, job.params.populations, strict=True):
    part = read_summary(file)
    parts.append({"populations": {population: part}} if population else part)
truth = json.loads(Path(job.input.truth).read_bytes()) if job.input.truth else {}
summary = merge(*parts)
notice_unmatched_inputs(summary, job.params.stated_truth)
write_job_summary(job, with_inputs(summary, truth))
