"""Check rebuilt summaries against the committed values."""

from pathlib import Path

from phistar.errors import PhistarError
from phistar.io.files import write_text
from phistar.io.summary import read_summary
from phistar.report.expected import departures
from phistar.workflow.job import Job

job = Job()
names, faults = [], []
for summary, expected in zip(job.input.summaries, map(Path, job.input.expected), strict=True):
    names.append(expected.stem)
    faults += [f"{expected.stem}: {fault}" for fault in departures(read_summary(summary), expected)]
if faults:
    job.log("\n".join(faults))
    raise PhistarError(f"{len(faults)} values are not as expected, such as {faults[0]}")
verdict = f"Every value of {', '.join(names)} is as expected.\n"
write_text(job.output.verdict, verdict)
print(verdict, end="")
