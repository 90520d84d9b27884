"""Write the page that covers every survey that has been built."""

from pathlib import Path

from phistar.report.pages import write_overview
from phistar.workflow.job import Job

job = Job()
write_overview(Path(job.output.page), [Path(file) for file in job.input.papers])
