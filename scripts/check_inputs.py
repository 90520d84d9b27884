"""Hash a survey's input files, and refuse a public one that is not what it should be."""

import json
from pathlib import Path

from phistar.report.files import write_text
from phistar.workflow.datasets import checked_hash
from phistar.workflow.job import Job

job = Job()
records = [
    {
        "file": Path(file).name,
        "sha256": checked_hash(Path(file), dataset),
        "credit": dataset and dataset["credit"],
    }
    for file, dataset in zip(job.input.files, job.params.datasets, strict=True)
]
write_text(job.output.hashes, json.dumps(records))
