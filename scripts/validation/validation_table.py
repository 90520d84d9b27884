"""Tabulate each parameter's bias, scatter and coverage over the mocks."""

from dataclasses import replace

from phistar.io.result_tables import write_table
from phistar.validation.run_mocks import recovery_table, validate
from phistar.workflow.job import Job, load, save

job = Job(is_essential=True)
validation = validate([mock for batch in job.input.mocks for mock in load(batch)])
save(job.output.validation, validation)
table = recovery_table(validation, fitted=not job.origin.simulated)
write_table(job.output.table, table, replace(job.origin, simulated=True))
