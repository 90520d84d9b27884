"""Set the scatter from photometric redshifts beside the Poisson errors."""

import numpy as np

from phistar.analyses.luminosity_function.photometric_redshifts import compare_with_poisson
from phistar.io.result_tables import write_table
from phistar.io.summary import write_summary
from phistar.workflow.job import Job, load

job = Job()
realised = np.concatenate([load(batch) for batch in job.input.batches])[: job.params.realisations]
table, summary = compare_with_poisson(load(job.input.result), realised)
write_table(job.output.scatter, table, job.origin)
write_summary(job.output.summary, summary)
