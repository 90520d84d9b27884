"""Comparisons of JSWML results with those without the weight cap, and with a reference Δ(z)."""

from dataclasses import replace

import numpy as np

from phistar.analyses.jswml.analysis import estimate
from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.results import Measurement, ResultTable, Summary, leaves, records_table
from phistar.settings.jswml import JswmlSettings
from phistar.survey.sample import Sample

# Δ is mostly noise in the shells that hold this fraction of the galaxies at either end.
TAIL = 0.01


def without_cap(sample: Sample, settings: JswmlSettings) -> Summary:
    """Repeat the analysis with uncapped completeness weights, under `jswml.uncapped`."""
    uncapped = estimate(replace(sample, weight=sample.uncapped_weight), settings)
    return {"jswml": {"uncapped": uncapped["jswml"]}}


def cap_table(capped: Summary, uncapped: Summary) -> ResultTable:
    """Tabulate each value of the summary that has an error, with the weight cap and without."""
    without = {path.replace(".uncapped", ""): leaf for path, leaf in leaves(uncapped)}
    rows = [
        {"quantity": Measurement(path.removeprefix("jswml."))}
        | {"capped": replace(leaf, unit=None), "uncapped": replace(without[path], unit=None)}
        for path, leaf in leaves(capped)
        if leaf.error and path in without
    ]
    return records_table("JSWML with and without the cap on completeness weights", rows)


def compare_overdensity(
    table: ResultTable, label: str, redshift: Floats, delta: Floats
) -> tuple[ResultTable, Summary]:
    """Add a reference overdensity, `delta` at `redshift`, to a table from `overdensity_table`.

    Each shell takes the nearest reference value. The summary gives the correlation coefficient and
    the median ratio of ours to the reference, in shells that hold the central 98% of the counts.
    """
    known = np.isfinite(redshift + delta)
    if known.sum() < 2:
        raise PhistarError(f"The reference density {label!r} has fewer than two rows of numbers.")
    redshift, delta = redshift[known], delta[known]
    ours = table.arrays
    distance = np.abs(ours["redshift"][:, None] - redshift)
    covered = distance.min(axis=1) <= np.diff(np.sort(redshift)).max()
    reference = np.where(covered, delta[distance.argmin(axis=1)], np.nan)

    fraction = np.cumsum(ours["observed"]) / ours["observed"].sum()
    used = (fraction > TAIL) & (fraction < 1 - TAIL) & (reference > 0)
    if used.sum() < 3:
        raise PhistarError(
            f"The reference density {label!r} does not cover the sample's redshifts."
        )
    likeness = {
        "correlation": Measurement(np.corrcoef(ours["delta"][used], reference[used])[0, 1]),
        "median_ratio": Measurement(np.median(ours["delta"][used] / reference[used])),
    }
    columns, notes = {**ours, "reference": reference}, {**table.notes, "reference": label}
    return replace(table, columns=columns, notes=notes), {"jswml": {"reference_density": likeness}}
