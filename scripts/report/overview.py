"""Write the page that covers every survey that has been built."""

from pathlib import Path

from phistar.report.pages import write_overview
from phistar.workflow.job import Job
from phistar.workflow.locks import turn_at

job = Job()
page = Path(job.output.page)
with turn_at(page.parent):
    write_overview(page, [Path(file) for file in job.input.papers])
