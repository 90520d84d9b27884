"""Refuse a public file that is not the one recorded in config/datasets.yaml."""

from pathlib import Path

from phistar.io.files import write_text
from phistar.workflow.datasets import checked_hash
from phistar.workflow.job import Job

job = Job()
pairs = zip(map(Path, job.input.files), job.params.datasets, strict=True)
lines = [f"{checked_hash(path, dataset)}  {path.name}\n" for path, dataset in pairs]
write_text(job.output.hashes, "".join(lines))
