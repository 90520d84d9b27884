"""Draw the HRS's K-band LF, and its Gaussianised luminosities by type."""

from phistar.figures import save_figure
from phistar.papers.hrs.figures import gaussianised_figure, k_band_figure
from phistar.workflow.job import Job, load

job = Job()
k_band, early = load(job.input.drawn)
bands = dict(zip(job.params.bands, map(load, job.input.curves), strict=True))
save_figure(job.output.k_band, job.origin, k_band_figure, k_band)
save_figure(job.output.gaussianised, job.origin, gaussianised_figure, bands, early)
