"""Measure a survey's angular correlation function."""

from phistar.analyses.clustering.angular import analyse
from phistar.settings.angular import AngularSettings
from phistar.settings.sample import SampleSettings
from phistar.workflow.job import Job, load
from phistar.workflow.outputs import write_analysis

job = Job()
analysis = analyse(
    load(job.input.rows),
    load(job.input.sample),
    SampleSettings.model_validate(job.params.survey),
    AngularSettings.model_validate(job.params.settings),
    seed=job.params.seed,
    threads=job.threads,
    progress=lambda pairs, fraction: job.show_progress(f"{pairs} {fraction:.0%}"),
)
write_analysis(job, analysis)
