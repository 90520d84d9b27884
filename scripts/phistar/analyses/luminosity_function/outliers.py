"""The list of the galaxies that were set aside as all but impossible."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Integers
from phistar.errors import notify
from phistar.io.catalogue import Catalogue
from phistar.results import ResultTable
from phistar.survey.sample import Sample

Identify = Callable[[Integers], Mapping[str, ArrayLike]]
MOST_NAMED = 5


def identities(rows: Catalogue, id_column: str | None, chosen: Integers) -> dict[str, ArrayLike]:
    """The `chosen` rows' places in their file, counted from 1, and their ids if they have any."""
    some = rows.subset(chosen)
    has_ids = id_column and id_column in some
    return {"row": some.row_numbers} | (
        {"id": some.text(id_column)} if id_column and has_ids else {}
    )


def outlier_table(sample: Sample, rows: Integers, identify: Identify | None) -> ResultTable:
    """Tabulate the galaxies with these values of `Sample.row`, and give notice of them."""
    some, selection = sample.subset(np.isin(sample.row, rows)), sample.selection
    scale, band = selection.scale, selection.band
    names = identify(some.row) if identify and len(some) else {"row": some.row + 1}
    brightness = "magnitude" if band.is_magnitude else "flux"
    columns = {
        **names,
        "field": np.array(selection.sector_names or [""])[some.sector],
        "ra": some.ra,
        "dec": some.dec,
        "redshift": some.redshift,
        brightness: band.to_user(some.log_flux),
        scale.name: scale.to_user(some.log_luminosity),
    }
    if len(some):
        key = "id" if "id" in names else "row"
        found = zip(
            np.asarray(names[key]).tolist(),
            some.redshift,
            scale.to_user(some.log_luminosity),
            strict=True,
        )
        listed = [f"{key} {name} (z = {z:.4g}, {scale.name} = {x:.2f})" for name, z, x in found]
        notify(
            "outliers",
            f"Set aside as all but impossible: {', '.join(listed[:MOST_NAMED])}"
            + f" and {len(listed) - MOST_NAMED} more" * (len(listed) > MOST_NAMED)
            + ". A redshift or a flux may be wrong. Check the table `outliers`; if they are real, "
            "try a model with a longer tail, such as `double_power_law`",
        )
    return ResultTable(
        "The galaxies that were set aside: far from all others, and all but impossible in the fit.",
        columns,
        {"ra": "deg", "dec": "deg", brightness: band.unit, scale.name: scale.unit},
    )
