"""Merge the summaries of a survey's analyses and populations."""

import json
from pathlib import Path

from phistar.io.summary import describe_origin, read_summary, with_inputs, write_summary
from phistar.results import merge
from phistar.workflow.job import Job

job = Job()
parts = [describe_origin(job.origin)]
for file, population in zip(job.input.parts, job.params.populations, strict=True):
    part = read_summary(file)
    parts.append({"populations": {population: part}} if population else part)
truth = json.loads(Path(job.input.truth).read_bytes()) if job.input.truth else {}
write_summary(job.output.summary, with_inputs(merge(*parts), truth))
