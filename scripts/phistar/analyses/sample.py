"""What a sample is made of: its size, its area, and the rows lost at each cut."""

import numpy as np

from phistar.results import Measurement, ResultTable, Summary
from phistar.survey.footprint import SQUARE_DEGREES
from phistar.survey.sample import Sample


def cuts_table(cuts: list[tuple[str, int]]) -> ResultTable:
    """Tabulate the rows lost and left at each of the `cuts`, given as (name, rows left)."""
    left = np.array([count for _, count in cuts])
    names, lost = np.array([name for name, _ in cuts]), -np.diff(left, prepend=left[0])
    lost[[name.endswith(("in the catalogue", "in all fields")) for name in names]] = 0
    columns = {"rows": names, "lost": lost, "left": left}
    return ResultTable("The rows lost at each cut, in order.", columns)


def summarise_sample(
    count: int, sample: Sample | None, corrections: dict[str, str] | None = None
) -> Summary:
    """The `sample` branch of summary.json, for `count` galaxies.

    Unless `sample` is None, as in a survey file that gives no `limits`, it also holds the area and
    effective area in deg², the median redshift, the mean weight and any `corrections`.
    """
    measured: dict[str, Measurement | Summary] = {"count": Measurement(count)}
    if corrections:
        measured["corrections"] = {name: Measurement(text) for name, text in corrections.items()}
    if sample is not None:
        footprint = sample.selection.footprint
        measured |= {
            "area": Measurement(footprint.area * SQUARE_DEGREES, unit="deg2"),
            "effective_area": Measurement(footprint.effective_area * SQUARE_DEGREES, unit="deg2"),
            "median_redshift": Measurement(float(np.median(sample.redshift))),
            "mean_weight": Measurement(float(sample.weight.mean())),
        }
    return {"sample": measured}


def describe_sample(cuts: list[tuple[str, int]], sample: Sample | None) -> str:
    """Terminal text: the `cuts`, the area, and the ranges of redshift, brightness and weight."""
    rows = zip(*cuts_table(cuts).arrays.values(), strict=True)
    lines = [f"{'lost':>10} {'left':>10}  rows"]
    lines += [f"{lost:>10,} {left:>10,}  {name}" for name, lost, left in rows]
    lines += ["", f"Sample: {cuts[-1][1]:,} galaxies"]
    if sample is not None:
        scale, footprint = sample.selection.scale, sample.selection.footprint
        area = f"Area: {footprint.area * SQUARE_DEGREES:,.2f} deg² = {footprint.area:.5g} sr"
        band, fraction = sample.selection.band, footprint.effective_area / footprint.area
        lines.append(area + (f", {fraction:.1%} complete" if fraction < 1 - 1e-9 else ""))
        ranges = {
            "Redshift": sample.redshift,
            "Magnitude" if band.is_magnitude else band.unit: band.to_user(sample.log_flux),
            scale.name + (f" ({scale.title})" if scale.title else ""): scale.to_user(
                sample.log_luminosity
            ),
            "Weight": sample.weight,
        }
        for name, values in ranges.items():
            low, middle, high = np.quantile(values, [0, 0.5, 1])
            lines.append(f"{name}: {low:.4g} to {high:.4g}, median {middle:.4g}")
    return "\n".join(lines)
