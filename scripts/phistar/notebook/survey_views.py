"""How catalogues, samples and the parts of a selection print and tabulate."""

from textwrap import shorten

import numpy as np

from phistar.io.catalogue import Catalogue
from phistar.notebook.view import View, number, pretty, span, symbol, view
from phistar.resampling.regions import Regions
from phistar.results import ResultTable
from phistar.settings.survey import Survey
from phistar.survey.cosmology import Distances
from phistar.survey.cuts import Selected
from phistar.survey.footprint import Footprint
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection

SQUARE_DEGREES = float(np.degrees(1) ** 2)  # per steradian
WIDTH = 90


def _area(footprint: Footprint) -> str:
    mean = footprint.effective_area / footprint.area
    return f"{number(footprint.area * SQUARE_DEGREES)} deg²" + f", {mean:.1%} complete" * (
        mean < 0.9995
    )


def _cosmology(distances: Distances) -> str:
    cosmology = distances.cosmology
    rest = f"Om0 = {cosmology.Om0:g}", cosmology.beyond_flat_lambda
    parts = ["Euclidean"] if distances.is_euclidean else filter(None, rest)
    return ", ".join([f"H0 = {cosmology.H0:g} km/s/Mpc", *parts])


def _limits(selection: Selection) -> list[str]:
    near, far = selection.redshift_range
    ends = {"brighter than": selection.faint, "fainter than": selection.bright}
    limits = [f"{near:.4g} < z ≤ {far:.4g}"] + [
        f"{words} {selection.band.apparent(end)}" for words, end in ends.items() if np.isfinite(end)
    ]
    if beyond := selection.beyond_one_limit:
        limits.append(f"with {beyond}")
    lines = [", ".join(limits), f"{_area(selection.footprint)}; {_cosmology(selection.distances)}"]
    if (evolution := selection.evolution).Q:
        lines.append(f"corrected for Q = {evolution.Q:g}, to z = {evolution.pivot:g}")
    return lines


@view.register
def _sample(sample: Sample) -> View:
    selection, scale = sample.selection, sample.selection.scale
    measure = scale.to_user(sample.log_luminosity)
    lines = [f"{scale.title or symbol(scale.name)}: {span(measure)} {pretty(scale.unit)}"]
    if np.any(sample.weight != 1):
        lines.append(f"weights: {span(sample.weight)}")

    def table() -> ResultTable:
        columns = {"ra": sample.ra, "dec": sample.dec, "redshift": sample.redshift}
        columns[scale.name] = measure
        units = {"ra": "deg", "dec": "deg", scale.name: scale.unit, "vmax": "Mpc3"}
        if (error := sample.log_luminosity_error) is not None:
            columns[f"{scale.name}_error"] = np.abs(scale.to_user(error))
            units[f"{scale.name}_error"] = "mag" if scale.is_magnitude else "dex"
        columns |= {name: getattr(sample, name) for name in ("weight", "z_min", "z_max", "vmax")}
        return ResultTable("The galaxies of a sample", columns, units)

    title = f"Sample of {len(sample):,} galaxies"
    return View(title, lines + _limits(selection), table, selection.simulated)


@view.register
def _selected(selected: Selected) -> View:
    cuts, left = zip(*selected.cuts, strict=True)
    table = ResultTable("The rows left after each cut", {"cut": cuts, "rows": left})
    simulated = selected.sample is not None and selected.sample.selection.simulated
    changes = np.flatnonzero(np.diff(left, prepend=-1))
    lines = [f"{left[step]:,} {cuts[step]}" for step in changes]
    return View(f"{len(selected.rows):,} rows selected", lines, lambda: table, simulated)


@view.register
def _selection(selection: Selection) -> View:
    return View("Selection", _limits(selection), simulated=selection.simulated)


@view.register
def _footprint(footprint: Footprint) -> View:
    return View(f"Footprint of {_area(footprint)}")


@view.register
def _distances(distances: Distances) -> View:
    return View(f"Distances for {_cosmology(distances)}")


@view.register
def _regions(regions: Regions) -> View:
    return View(f"{regions.count} jackknife regions")


@view.register
def _catalogue(catalogue: Catalogue) -> View:
    names = catalogue.names
    # Counting the rows of a file would read it.
    size = f"{len(catalogue):,} rows and " if catalogue.columns else ""
    title = f"Catalogue of {size}{len(names)} columns, from {catalogue.source}"
    return View(title, [shorten(", ".join(names), WIDTH, placeholder=" …")])


@view.register
def _survey(survey: Survey) -> View:
    keys = [key for key in type(survey).model_fields if key in survey.model_fields_set]
    line = shorten(f"keys: {', '.join(keys)}", 2 * WIDTH, placeholder=" …")
    return View(f"Survey {survey.name!r}", [line], simulated=survey.simulation is not None)
