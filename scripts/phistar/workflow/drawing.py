"""Drawing a job's figures as the survey file's `figures` block asks."""

from collections.abc import Callable, Iterable
from typing import Any

from phistar.analyses.published import Overlays, read_points
from phistar.figures import save_figure
from phistar.results import Origin
from phistar.survey.scale import Scale
from phistar.workflow.job import Job


def write_figure(job: Job, output: str, draw: Callable[..., Any], *arguments: Any) -> None:
    """Save `draw(*arguments)` to the job's `output`, in the look of its param `figures`."""
    save_figure(job.output[output], job.origin, draw, *arguments, **job.params.figures)


def origins_of(job: Job, names: Iterable[str]) -> dict[str, Origin]:
    """The origin of each named population, from the param `origins`; or else the whole sample's."""
    return {name: Origin(**job.params.origins.get(name, job.params.origin)) for name in names}


def overlays_of(job: Job, scale: Scale | None = None) -> Overlays:
    """The published points of the job's param `overlays`. `scale` is a luminosity function's."""
    if not job.params.overlays:
        return {}
    from phistar.settings.figures import Overlay  # pydantic is slow to import

    return {
        label: read_points(label, Overlay.model_validate(each), job.origin.H0 or 100, scale)
        for label, each in job.params.overlays.items()
    }
