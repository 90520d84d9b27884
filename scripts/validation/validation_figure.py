"""Draw the mocks' estimates against their inputs."""

from dataclasses import replace

from phistar.figures import save_figure
from phistar.validation.figures import recovery_figure
from phistar.workflow.job import Job, load

job = Job(is_essential=True)
origin = replace(job.origin, simulated=True)
validation = load(job.input.validation)
save_figure(job.output.figure, origin, recovery_figure, validation, **job.params.figures)
