"""Writing an analysis to the outputs that its rule names."""

from collections.abc import Mapping
from typing import Any

from phistar.io.result_tables import write_table
from phistar.io.summary import write_summary
from phistar.results import Analysis, ResultTable
from phistar.workflow.job import Job, save


def write_tables(job: Job, tables: Mapping[str, ResultTable]) -> None:
    """Each table to the output of its name."""
    for name, table in tables.items():
        write_table(job.output[name], table, job.origin)


def write_analysis(job: Job, analysis: Analysis[Any]) -> None:
    save(job.output.result, analysis.result)
    write_tables(job, analysis.tables)
    write_summary(job.output.summary, analysis.summary)
