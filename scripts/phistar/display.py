"""What gives a result its brief `repr`, its `to_table()` and its `plot()`.

The work is done in `phistar.notebook`, which is loaded by name. A job's digest follows imports
only, so editing a plot or a printed line refits nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def brief(self: object) -> str:
    """A few lines, with values rounded to their errors."""
    return str(import_module("phistar.notebook.printing").text(self))


def to_table(self: object) -> Any:
    """Give the values at full precision.

    Returns
    -------
    astropy.table.Table
        Columns with their units; or a row for each parameter, with a column `unit`. Its `meta`
        holds a `description`, and `simulated` if the galaxies are known to be.
    """
    return import_module("phistar.notebook.printing").table(self)


class Printed:
    """Prints in a few lines."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # `dataclass` replaces an inherited repr, but leaves a class's own.
        cls.__repr__ = brief  # type: ignore[method-assign]


class Tabulated(Printed):
    """Prints in a few lines, and converts to a table."""

    to_table = to_table


class Plotted(Tabulated):
    """Prints in a few lines, converts to a table, and draws itself."""

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw this result in the user's measure.

        Parameters
        ----------
        ax
            The axes to draw on, over what they hold. By default, those of a new figure.
        **style
            Keywords of a matplotlib line, such as `color` and `label`.

        Returns
        -------
        matplotlib.axes.Axes
            The axes. Any that had no label now has one, with its unit.
        """
        drawn: Axes = import_module("phistar.notebook.plots").plot(self, ax, **style)
        return drawn
