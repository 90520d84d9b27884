"""Check that a posterior's chains have converged, and tabulate them."""

from phistar.analyses.luminosity_function.posterior import summarise
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
chains = [load(chain) for chain in job.input.chains]
write_analysis(job, summarise(load(job.input.posterior), chains, load(job.input.whole).scale))
