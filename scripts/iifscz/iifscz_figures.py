"""Draw the IIFSCz's templates, and what their K-corrections do to its luminosities."""

from pathlib import Path

from phistar.papers.iifscz.figures import k_corrections_figure, templates_figure
from phistar.survey.kcorrection import read_curve
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
templates = job.params.templates
# Types that share a spectrum are drawn once, under the first's name.
first_code = {files["spectrum"]: code for code, files in reversed(templates.items())}
spectra = {
    code: read_curve(Path(files["spectrum"]))
    for code, files in templates.items()
    if code in first_code.values()
}
response = read_curve(Path(next(iter(templates.values()))["response"]))
write_figure(job, "templates", templates_figure, spectra, response)
sample = load(job.input.sample)
write_figure(job, "k_corrections", k_corrections_figure, sample, list(templates), job.origin)
