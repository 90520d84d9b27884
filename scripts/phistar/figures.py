"""The style common to all figures, and how they are saved."""

from collections.abc import Callable, Iterator, Mapping
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib.style
import numpy as np
from cycler import cycler
from matplotlib import rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from phistar.axis_labels import plain as plain
from phistar.io.files import one_or_many, replacing
from phistar.io.styles import read_style
from phistar.results import Origin

Columns = Mapping[str, Any]

# Okabe & Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
# Places in the cycle of colours, which a user's style may replace.
BLUE, VERMILION, GREEN, PURPLE = "C0", "C1", "C2", "C4"
GREY = "#777777"
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
# The widths of a journal's column and page, and the height of one panel, in inches.
COLUMN, PAGE, PANEL = 3.4, 7.0, 2.7
# A logarithmic axis that spans more than this factor has no minor ticks, which are slow to draw.
WIDEST_WITH_MINOR_TICKS = 300
HEADER_POINTS = 7

STYLE: dict[Any, Any] = {
    "axes.labelpad": 3,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlepad": 4,
    "axes.titlesize": "medium",
    "axes.titley": 1,  # saves measuring the axes to place each title
    "figure.dpi": 200,
    "figure.figsize": (COLUMN, PANEL),
    "figure.labelsize": "medium",
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # both come with matplotlib
    "font.size": 9,
    "legend.borderaxespad": 0.4,
    "legend.columnspacing": 1,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.3,
    "legend.title_fontsize": "small",
    "lines.linewidth": 1,
    "lines.markersize": 3.2,
    "mathtext.fontset": "stix",
    "pdf.fonttype": 42,
    "xtick.direction": "in",
    "xtick.major.width": 0.6,
    "xtick.top": True,
    "ytick.direction": "in",
    "ytick.major.width": 0.6,
    "ytick.right": True,
}


def styles() -> Iterator[dict[str, str]]:
    """An endless cycle of the style's colours paired with markers, as keywords of `plot`."""
    colours = rcParams["axes.prop_cycle"].by_key().get("color", [ink()])
    pairs = zip(cycle(colours), cycle(MARKERS))
    return ({"color": colour, "marker": marker} for colour, marker in pairs)


def ink() -> Any:
    """The colour of text: black, but in a dark style."""
    return rcParams["text.color"]


def paper() -> Any:
    """The colour behind the data, with which open symbols are filled."""
    return rcParams["axes.facecolor"]


def write_across(axes: Any, text: str) -> None:
    """Write `text` in the middle of `axes`, in place of what could not be drawn."""
    box = {"facecolor": paper(), "edgecolor": "none"}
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
    figure, axes = new_figure("This figure is left out.", size=(COLUMN, 1.4))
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

    `size` is the width and height in inches; by default it fills a journal's column, or its page if
    there are several `columns`. A style's `figure.figsize` is that of one panel, and scales it.
    `caption` is saved in the file's metadata, from which the report prints it.
    """
    width, height = size or (COLUMN if columns == 1 else PAGE, PANEL * rows)
    across, up = np.divide(rcParams["figure.figsize"], (COLUMN, PANEL))
    figure = Figure(figsize=(width * across, height * up), layout="constrained")
    FigureCanvasAgg(figure)  # one renderer then measures each text once, for layout and PNG
    figure.set_label(caption)
    return figure, figure.subplots(rows, columns, **grid)


def save_figure(
    paths: str | Path | list[str],
    origin: Origin,
    draw: Callable[..., Figure],
    *arguments: Any,
    style: str | Path | None = None,
    header: bool = True,
) -> None:
    """Save `draw(*arguments)` to each of `paths`, whose suffixes set the formats.

    The figure is drawn in STYLE, overlaid by any `style`: one of matplotlib's, or a .mplstyle file.
    matplotlib's own settings are neither used nor changed. The `header` states the `origin`;
    without one, a simulation is still marked SIMULATED.
    """
    with matplotlib.style.context([STYLE, read_style(style) if style else {}], after_reset=True):
        # matplotlib splits a PDF's fonts by this key, and embeds each part separately.
        rcParams["ps.fonttype"] = rcParams["pdf.fonttype"]
        figure = draw(*arguments)
        _add_header(figure, origin, is_whole=header)
        _lay_out(figure)
        # Without a date, the same figure is the same bytes.
        pdf = {"Subject": figure.get_label(), "CreationDate": None}
        for path in one_or_many(paths):
            metadata = pdf if path.suffix == ".pdf" else {"Description": figure.get_label()}
            with replacing(path) as scratch:
                figure.savefig(scratch, metadata=metadata)


def _add_header(figure: Figure, origin: Origin, *, is_whole: bool) -> None:
    if not (is_whole or origin.simulated):
        return
    points = HEADER_POINTS * max(rcParams["figure.figsize"][0] / COLUMN, 1)
    # Lines break only between words, and a letter is a little over half as wide as it is high.
    text = str(origin).replace(" = ", "\xa0=\xa0") if is_whole else "SIMULATED"
    text = plain(fill(text, int(figure.get_figwidth() * 135 / points))).replace("\xa0", " ")
    text = text.replace("H0 =", "$H_0$ =").replace("Om0 =", r"$\Omega_m$ =")
    # The header has its own font, and the mark its own colour and ground, so no style hides it.
    look: dict[str, Any] = {"family": STYLE["font.family"], "fontsize": points, "color": GREY}
    if origin.simulated:
        look |= {"color": COLOURS[1], "bbox": {"facecolor": "white", "lw": 0, "pad": 1}}
    figure.suptitle(text, math_fontfamily="stix", **look)


def _lay_out(figure: Figure) -> None:
    """Place the axes once for all formats. `savefig` would draw the figure again to do so."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if axis.get_scale() == "log":
            low, high = sorted(axis.get_view_interval())
            if high > WIDEST_WITH_MINOR_TICKS * low:
                axis.set_minor_locator(NullLocator())
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with matplotlib.rc_context(
        {"figure.autolayout": False, "figure.constrained_layout.use": False}
    ):
        figure.set_layout_engine(None)
