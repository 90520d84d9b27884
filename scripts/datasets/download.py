"""Fetch one public file into the data folder."""

from pathlib import Path

from phistar.workflow.datasets import download
from phistar.workflow.job import Job

job = Job()
download(job.params.dataset, Path(job.output.file), job.show_progress)
