"""Write a survey's page, and the record of what its results were made from."""

from pathlib import Path

from phistar.io.files import write_text
from phistar.report.built import Built
from phistar.report.pages import survey_page
from phistar.report.provenance import Provenance, installed_versions
from phistar.workflow.datasets import checked_hash
from phistar.workflow.job import Job

job = Job()
folder = Path(job.output.page).parent
inputs = [
    {"file": path.name, "sha256": checked_hash(path, known), "credit": known and known["credit"]}
    for path, known in zip(map(Path, job.input.sources), job.params.datasets, strict=True)
]
provenance = Provenance(
    origin=job.origin,
    title=job.params.survey.get("title"),
    seed=job.params.seed,
    settings=job.params.survey,
    inputs=inputs,
    results=[
        str(Path(file).relative_to(folder)) for file in (job.input.summary, *job.input.results)
    ],
    versions=installed_versions(),
)
provenance.write(job.output.provenance)
papers = [Path(file) for file in job.input.papers]
write_text(job.output.page, survey_page(Built(folder, provenance), job.params.analyses, papers))
