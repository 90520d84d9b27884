"""Write and draw the HRS's functions at 250, 350 and 500 µm, with its overdensity."""

from pathlib import Path

from phistar.io.summary import read_summary
from phistar.papers.hrs.submillimetre import submillimetre_figure, submillimetre_table
from phistar.results import leaves
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_tables

job = Job()
bands = dict(zip(job.params.bands, map(load, job.input.functions), strict=True))
overdensity = dict(leaves(read_summary(Path(job.input.summary))))["hrs.k_band.late.density_ratio"]
write_tables(job, {"table": submillimetre_table(bands, overdensity)})
write_figure(job, "figure", submillimetre_figure, bands, overdensity, job.origin)
