"""Draw the mocks' estimates against their inputs."""

from dataclasses import replace

from phistar.figures import save_figure
from phistar.validation.figures import recovery_figure
from phistar.workflow.job import Job, load

job = Job()
figure = recovery_figure(load(job.input.validation))
save_figure(job.output.figure, figure, replace(job.origin, simulated=True))
