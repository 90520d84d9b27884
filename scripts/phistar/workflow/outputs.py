"""Writing an analysis to the outputs that its rule names."""

from collections.abc import Mapping
from typing import Any

from phistar.io.result_tables import write_table
from phistar.io.summary import write_summary
from phistar.results import Analysis, Measurement, ResultTable, Summary, merge
from phistar.workflow.job import Job, save


def write_tables(job: Job, tables: Mapping[str, ResultTable]) -> None:
    """Write each table to the job's output of the same name."""
    for name, table in tables.items():
        write_table(job.output[name], table, job.origin)


def write_analysis(job: Job, analysis: Analysis[Any]) -> None:
    """Write an analysis's tables, and the job's outputs `result` (a pickle) and `summary`."""
    save(job.output.result, analysis.result)
    write_tables(job, analysis.tables)
    write_job_summary(job, analysis.summary)


def write_job_summary(job: Job, summary: Summary) -> None:
    """Write the job's output `summary`, with any notices that were given on the way to it."""
    notices = {name: Measurement(text) for name, text in job.notices.items()}
    write_summary(job.output.summary, merge({"notices": notices}, summary) if notices else summary)
