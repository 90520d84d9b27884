"""Write the HRS's K-band LF, Gehan's test, and the sensitivity of ρ."""

from pathlib import Path

from phistar.bivariate.bootstrap import Bootstrapped
from phistar.io.summary import write_summary
from phistar.papers.hrs.comparisons import gehan, k_band_lf, quoted_in_passing, sensitivity
from phistar.papers.hrs.variations import examine
from phistar.report.published import read_paper
from phistar.results import merge
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_tables

job = Job()
rows = load(job.input.rows)
(best,) = examine(rows, seed=job.params.seed, replicates=[None])
replicates = [each for batch in job.input.replicates for each in load(batch)]
findings = Bootstrapped(best, replicates)
paper = read_paper(Path(job.input.published))
results = {
    "k_band": k_band_lf(rows),
    "gehan": gehan(rows, findings),
    "sensitivity": sensitivity(findings, {each.path: float(each.value) for each in paper.values}),
}
write_tables(job, {name: table for name, (table, _) in results.items()})
summaries = [summary for _, summary in results.values()]
write_summary(job.output.summary, merge(*summaries, quoted_in_passing(rows)))
save(job.output.drawn, (results["k_band"][0], rows.where("early")))
