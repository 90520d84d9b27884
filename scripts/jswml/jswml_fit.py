"""Fit P and Q to the scans, and tabulate the luminosity function and Δ(z) at the best fit."""

from phistar.analyses.jswml.analysis import analyse, summarise
from phistar.analyses.jswml.comparisons import compare_overdensity
from phistar.analyses.jswml.tables import luminosity_functions, make_tables, vmax_table
from phistar.io.summary import write_summary
from phistar.io.tables import read_catalogue
from phistar.luminosity.jswml.scan import join_scans
from phistar.results import merge
from phistar.settings.jswml import JswmlSettings
from phistar.workflow.job import Job, load, save
from phistar.workflow.outputs import write_tables

job = Job()
sample = load(job.input.sample)
settings = JswmlSettings.model_validate(job.params.settings)
result = analyse(sample, settings, join_scans([load(path) for path in job.input.scans]))
functions = luminosity_functions(result, settings)
summary, tables = summarise(result), make_tables(result, functions, settings)
if reference := settings.reference_density:
    rows = read_catalogue(reference.file, [reference.redshift, reference.delta])
    columns = rows.numbers(reference.redshift), rows.numbers(reference.delta)
    tables["overdensity"], likeness = compare_overdensity(
        tables["overdensity"], reference.label, *columns
    )
    summary = merge(summary, likeness)

ids = load(job.input.rows).text(job.params.id_column) if job.params.id_column else None
write_tables(job, tables | {"vmax": vmax_table(result, ids)})
write_summary(job.output.summary, summary)
save(job.output.drawn, (functions, tables))
