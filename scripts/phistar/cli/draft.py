"""`phistar init`: a commented survey file, drafted from what a catalogue shows."""

import os
import re
import sys
import textwrap
from pathlib import Path

import numpy as np
import yaml

from phistar.arrays import Floats
from phistar.cli.draft_limits import absolute_magnitude, brightness, depth, redshifts
from phistar.cli.draft_lines import FILL_IN, UNKNOWN, noted, quoted, unsettled
from phistar.cli.guesses import Guesses
from phistar.cli.outline import trace_outline
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.tables import read_catalogue
from phistar.survey.footprint import SQUARE_DEGREES


def init(file: Path, output: Path | None) -> int:
    """Draft a survey file for the catalogue `file`, and return the exit code 0.

    The draft goes to `output`, which must not exist yet, or is printed if that is None.
    """
    folder = output.resolve().parent if output else Path.cwd()
    is_near = file.resolve().is_relative_to(folder)
    catalogue = read_catalogue(file)
    table = _likeliest_table(catalogue)
    name = os.path.relpath(file, folder) if is_near else file.resolve()
    text = draft(catalogue.for_columns([], table), name, table)
    if output is None:
        print(text, end="")
    elif output.exists():
        raise PhistarError(f"{output} exists already; name a new file")
    else:
        output.write_text(text, encoding="utf-8")
        marked = dict.fromkeys(re.findall(rf"(?m)^ *(\w+):.*# {FILL_IN}", text))
        advice = f"Mend what {output} marks {FILL_IN} ({', '.join(marked)})"
        print(f"{advice}, then run: phistar check {output}", file=sys.stderr)
    return 0


def _likeliest_table(catalogue: Catalogue) -> str | None:
    """Of several tables, the first with positions and redshifts, or else the widest."""
    if len(catalogue.tables) < 2:
        return None

    def merit(place: int) -> tuple[bool, int]:
        guesses = Guesses(table := catalogue.for_columns([], str(place)))
        is_survey = bool(guesses.position and guesses.redshift)
        return is_survey, 0 if is_survey else len(table.names)

    return str(max(range(1, len(catalogue.tables) + 1), key=merit))


def draft(catalogue: Catalogue, file: Path | str, table: str | None = None) -> str:
    """The text of a survey file. What the catalogue cannot tell is marked FILL IN.

    `file` is the catalogue's path as the draft gives it, and `table` names one of several in it.
    Without redshifts or distances, the draft is of a bivariate analysis.
    """
    name = re.sub(r"[^A-Za-z0-9_]+", "_", Path(file).name.partition(".")[0])[:64] or "survey"
    listed = ", ".join(" ".join(column.split()) for column in catalogue.names)
    lines = [
        "# A draft. The limits and footprint are those of the data: put in the survey's own.",
        *textwrap.wrap(
            f"{len(catalogue):,} rows of: {listed}",
            98,
            initial_indent="# ",
            subsequent_indent="#   ",
        ),
        f"name: {quoted(name)}",
        f"catalogue: {quoted(str(file))}",
        *([noted(f"table: {table}", "the file holds several")] if table else []),
    ]
    guesses = Guesses(catalogue)
    has_more = guesses.position or guesses.brightness or guesses.absolute_magnitudes
    if has_more and (guesses.redshift or guesses.distance):
        lines += _redshift_survey(guesses)
    else:
        lines += _bivariate_survey(guesses)
    return "\n".join(lines) + "\n"


def _redshift_survey(guesses: Guesses) -> list[str]:
    is_absolute = bool(guesses.absolute_magnitudes and not guesses.brightness)
    is_line = any(map(guesses.is_line_flux, guesses.brightness[:1]))
    # A line survey is so near that its own distances, from a flow model, are better than cz.
    is_euclidean = bool(guesses.distance and (is_line or not guesses.redshift))
    position = guesses.equatorial() if guesses.position else None
    radial = depth(guesses, by_distance=is_euclidean)
    selection = absolute_magnitude(guesses) if is_absolute else brightness(guesses, position)

    cosmology = "cosmology: {H0: 100, Om0: 0.3}"
    lines = []
    if is_absolute:
        lines.append(unsettled(cosmology, "the one that gave the absolute magnitudes"))
    elif not is_euclidean:
        lines.append(noted(cosmology, "or Planck18; every result is in this H0"))
    lines += [
        "columns:",
        *(_position(guesses, position) if position or not is_absolute else []),
        *radial.columns,
        *selection.columns,
        noted("  # weight: COLUMN", "1 / completeness"),
        "limits:",
        *selection.limits,
        *radial.limits,
        *selection.others,
        *radial.others,
        *(_footprint(*position) if position else _area(guesses)),
    ]
    is_flux = not is_absolute and any(map(guesses.is_flux, guesses.brightness[:1]))
    if not (is_absolute or is_euclidean):
        example = "{spectral_index: -2}" if is_flux else "{polynomial: [0, 1.1]}"
        advice = f"the band's K(z), as in {example}; leaving it out biases M* and L*"
        lines.append(unsettled("k_correction: none", advice))
    model = "saunders" if is_flux and not is_line else "schechter"
    lines += ["analyses:", f"  luminosity_function: {{model: {model}}}"]
    if position and not is_euclidean:
        middle = np.nanmedian(redshifts(guesses))
        lines += ["  # clustering:", f"  #   samples: {{near: {{volume_limited: {middle:.2g}}}}}"]
    return lines


def _position(guesses: Guesses, position: tuple[Floats, Floats] | None) -> list[str]:
    if not (guesses.position and position):
        return [
            unsettled(f"  {key}: {UNKNOWN}", "no column was recognised") for key in ("ra", "dec")
        ]
    lines = []
    for key, names in guesses.position.items():
        listed = ", ".join(map(quoted, names))
        lines.append(f"  {key}: {listed if len(names) == 1 else f'[{listed}]'}")
    first, *parts = next(iter(guesses.position.values()))
    is_stated = parts or guesses.unit(first) or "deg" in first.lower()
    if not is_stated and np.all(guesses.values(first)[np.isfinite(position[0])] <= 24):
        lines[0] = unsettled(lines[0], "degrees? Or write {name: …, unit: hourangle}, or rad")
    return lines


def _footprint(ra: Floats, dec: Floats) -> list[str]:
    known = np.isfinite(ra + dec)
    outline = trace_outline(ra[known], dec[known])
    area = f"{outline.area * SQUARE_DEGREES:.5g} deg², which scales every density"
    # No catalogue shows that its outline is the survey's, so even a good one is marked.
    doubt = outline.doubt or "masks, or sources beyond the survey's edges, make it too large"
    lines = [unsettled("footprint:", f"an estimate of {area}; {doubt}")]
    for key, entries in outline.keys.items():
        lines.append(f"  {key}:")
        for entry in entries:
            written = yaml.safe_dump(entry, default_flow_style=True, sort_keys=False)
            lines.append(f"    - {re.sub(r'[.]0(?=[],}])', '', written.strip())}")
    return lines


def _area(guesses: Guesses) -> list[str]:
    """The footprint of a catalogue without positions, which may list its area in every row."""
    for name in guesses.named("area(deg2)?"):
        if len(areas := np.unique(guesses.values(name))) == 1 and areas[0] > 0:
            line = f"footprint: {{area: {areas[0]:g} {(unit := guesses.unit(name)) or 'deg2'}}}"
            return [line if unit else unsettled(line, f"from the column {name}; is it in deg2?")]
    return [unsettled(f"footprint: {{area: {UNKNOWN}}}", "the survey's area, as in 120 deg2")]


def _bivariate_survey(guesses: Guesses) -> list[str]:
    x, y, *others = [*map(quoted, guesses.quantities), UNKNOWN, UNKNOWN]
    choice = f"; others: {', '.join(others[:-2][:8])}" if others[:-2] else ""
    return [
        "# No redshift survey was recognised. This analysis needs no redshifts or positions.",
        "analyses:",
        "  bivariate:",
        "    pairs:",
        "      pair:",
        unsettled(
            f"        x: {{column: {x}}}",
            "add log: true for logarithms, and upper_limit: FLAG_COLUMN",
        ),
        unsettled(f"        y: {{column: {y}}}", f"the quantity to compare{choice}"),
    ]
