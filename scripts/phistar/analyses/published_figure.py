"""Published points on a figure."""

from collections.abc import Callable, Collection
from itertools import cycle
from typing import Any

from phistar.analyses.published import Overlays
from phistar.arrays import Floats
from phistar.figures import GREY, ink, plain

MARKERS = ("x", "*", "+", "p", "1", "h")


def draw_overlays(
    axes: Any,
    overlays: Overlays,
    shown_as: Callable[[Floats, Floats], tuple[Floats, Floats]] = lambda x, y: (x, y),
    samples: Collection[str] = (),
) -> None:
    """Plot the `overlays` behind our own points, less any for a sample not among the `samples`.

    `shown_as` turns their x and y into the axes' coordinates.
    """
    looks = zip(cycle(MARKERS), cycle((ink(), GREY)))
    for (label, points), (marker, colour) in zip(overlays.items(), looks, strict=False):
        if points.sample in (None, *samples):
            x, y = shown_as(points.x, points.y)
            low, high = (shown_as(points.x, end)[1] for end in (points.low, points.high))
            look = {"color": colour, "mew": 0.7, "ms": 4, "elinewidth": 0.5, "zorder": 1.8}
            axes.errorbar(x, y, (y - low, high - y), fmt=marker, label=plain(label), **look)


def overlay_caption(overlays: Overlays) -> str:
    """A sentence that credits the `overlays`, to follow a caption; or nothing if there are none."""
    return f" Published points, in these units: {'; '.join(overlays)}." if overlays else ""
