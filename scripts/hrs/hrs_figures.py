"""Draw the HRS's K-band LF, and its Gaussianised luminosities by type."""

from phistar.papers.hrs.figures import gaussianised_figure, k_band_figure
from phistar.workflow.drawing import write_figure
from phistar.workflow.job import Job, load

job = Job()
k_band, early = load(job.input.drawn)
bands = dict(zip(job.params.bands, map(load, job.input.curves), strict=True))
write_figure(job, "k_band", k_band_figure, k_band, job.origin)
write_figure(job, "gaussianised", gaussianised_figure, bands, early)
