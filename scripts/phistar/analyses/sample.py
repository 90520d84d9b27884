"""What a sample is made of: its size, its area, and the rows lost at each cut."""

import numpy as np

from phistar.analyses.results import Measurement, ResultTable, Summary
from phistar.survey.footprint import SQUARE_DEGREES
from phistar.survey.sample import Sample


def cuts_table(cuts: list[tuple[str, int]]) -> ResultTable:
    left = np.array([count for _, count in cuts])
    columns = {"rows": [name for name, _ in cuts], "lost": -np.diff(left, prepend=left[0])}
    return ResultTable("The rows lost at each cut, in order.", {**columns, "left": left})


def summarise_sample(count: int, sample: Sample | None) -> Summary:
    measured = {"count": Measurement(count)}
    if sample is not None:
        footprint = sample.selection.footprint
        measured |= {
            "area": Measurement(footprint.area * SQUARE_DEGREES, unit="deg2"),
            "effective_area": Measurement(footprint.effective_area * SQUARE_DEGREES, unit="deg2"),
            "median_redshift": Measurement(float(np.median(sample.redshift))),
            "mean_weight": Measurement(float(sample.weight.mean())),
        }
    return {"sample": measured}
