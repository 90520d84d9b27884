"""The style common to all figures, and how they are saved."""

from collections.abc import Callable, Iterator, Mapping
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib.style
from cycler import cycler
from matplotlib.figure import Figure

from phistar.io.files import one_or_many, replacing
from phistar.results import Origin

Columns = Mapping[str, Any]

# Okabe & Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
BLUE, VERMILION, GREEN, _, PURPLE, _, BLACK = COLOURS
GREY = "#777777"
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlesize": "medium",
    "figure.labelsize": "medium",
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # both come with matplotlib
    "font.size": 11.5,
    "legend.fontsize": 10,
    "legend.title_fontsize": 10.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "mathtext.fontset": "stix",
    "pdf.fonttype": 42,
    "savefig.dpi": 130,
    "xtick.direction": "in",
    "xtick.top": True,
    "ytick.direction": "in",
    "ytick.right": True,
}


def styles() -> Iterator[dict[str, str]]:
    """An endless cycle of colours paired with markers, as keywords of `plot`."""
    return cycle(cycler(color=COLOURS, marker=MARKERS))


def plain(text: str) -> str:
    """A user's `text` with its dollar signs escaped, so that matplotlib reads no mathematics."""
    return text.replace("$", r"\$")


def write_across(axes: Any, text: str) -> None:
    """Write `text` in the middle of `axes`, in place of what could not be drawn."""
    box = {"facecolor": "white", "edgecolor": "none"}
    axes.text(
        0.5,
        0.5,
        fill(plain(text), 50),
        ha="center",
        va="center",
        bbox=box,
        transform=axes.transAxes,
    )


def left_out_figure(reason: Exception) -> Figure:
    """What stands for the figure of an estimator that is left out."""
    figure, axes = new_figure("Left out.", size=(5.6, 1.4))
    write_across(axes, f"Left out: {reason}")
    axes.set_axis_off()
    return figure


def new_figure(
    caption: str,
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    **grid: Any,
) -> tuple[Figure, Any]:
    """A figure and its `rows` × `columns` axes. `grid` goes to `Figure.subplots`.

    `size` is the width and height in inches; by default it grows with the panels. `caption` is
    saved in the file's metadata, from which the report prints it.
    """
    size = size or (1.8 + 3.8 * columns, 1.4 + 2.9 * rows)
    figure = Figure(figsize=size, layout="constrained")
    figure.set_label(caption)
    return figure, figure.subplots(rows, columns, **grid)


def save_figure(
    paths: str | Path | list[str], origin: Origin, draw: Callable[..., Figure], *arguments: Any
) -> None:
    """Save `draw(*arguments)` to each of `paths`, headed by `origin`, with any SIMULATED.

    A path's suffix sets its format. The figure is drawn in STYLE alone, and matplotlib's settings
    are left as they were.
    """
    heading = plain(str(origin)).replace("H0 =", "$H_0$ =").replace("Om0 =", r"$\Omega_m$ =")
    with matplotlib.style.context(STYLE, after_reset=True):
        figure = draw(*arguments)
        figure.suptitle(heading, fontsize=9.5, color=VERMILION if origin.simulated else GREY)
        # Without a date, the same figure is the same bytes.
        pdf = {"Subject": figure.get_label(), "CreationDate": None}
        for path in one_or_many(paths):
            metadata = pdf if path.suffix == ".pdf" else {"Description": figure.get_label()}
            with replacing(path) as scratch:
                figure.savefig(scratch, metadata=metadata)
            figure.set_layout_engine(None)  # the next format keeps this layout, which saves a draw
