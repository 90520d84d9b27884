"""`phistar init`: a commented survey file, drafted from what a catalogue shows."""

import json
import os
import re
import sys
import textwrap
from pathlib import Path
from typing import Any

import numpy as np

from phistar.arrays import Floats
from phistar.cli.guesses import Guesses, guess_columns
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.tables import read_catalogue
from phistar.io.units import Unit
from phistar.resampling.regions import widest_gap
from phistar.settings.measurements import HIGHEST_REDSHIFT
from phistar.survey.cosmology import LIGHT_SPEED
from phistar.survey.frames import convert

_UNKNOWN = "null"
_FILL_IN = "FILL IN"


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
        print(f"Read {output} and mend it, then run: phistar check {output}", file=sys.stderr)
    return 0


def _likeliest_table(catalogue: Catalogue) -> str | None:
    """Of several tables, the first with positions and redshifts, or else the widest."""
    if len(catalogue.tables) < 2:
        return None

    def merit(place: int) -> tuple[bool, int]:
        guesses = guess_columns(table := catalogue.for_columns([], str(place)))
        is_survey = bool(guesses.position and guesses.redshift)
        return is_survey, 0 if is_survey else len(table.names)

    return str(max(range(1, len(catalogue.tables) + 1), key=merit))


def draft(catalogue: Catalogue, file: Path | str, table: str | None = None) -> str:
    """The text of a survey file. What the catalogue cannot tell is marked FILL IN.

    `file` is the catalogue's path as the draft gives it, and `table` names one of several in it.
    Without positions and redshifts, the draft is of a bivariate analysis.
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
        f"name: {_quoted(name)}",
        f"catalogue: {_quoted(str(file))}",
        *([_noted(f"table: {table}", "the file holds several")] if table else []),
    ]
    guesses = guess_columns(catalogue)
    if guesses.position and guesses.redshift:
        lines += _redshift_survey(catalogue, guesses)
    else:
        lines += _bivariate_survey(guesses)
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    is_word = re.fullmatch(r"[A-Za-z_/][\w./-]*", text, re.ASCII)
    is_keyword = text.lower() in ("null", "true", "false", "yes", "no", "on", "off")
    return text if is_word and not is_keyword else json.dumps(text, ensure_ascii=False)


def _noted(line: str, note: str) -> str:
    return f"{line:<52}  # {' '.join(note.split())}" if note else line


def _with_unit(key: str, name: str, unit: str | None, example: str) -> str:
    line = f"  {key}: {{name: {_quoted(name)}, unit: {_quoted(unit) if unit else _UNKNOWN}}}"
    return _noted(line, "" if unit else f"{_FILL_IN}: the file gives no unit; {example}?")


def _redshift_survey(catalogue: Catalogue, guesses: Guesses) -> list[str]:
    assert guesses.position and guesses.redshift
    lines = [
        _noted("cosmology: {H0: 100, Om0: 0.3}", "or Planck18; every result is in this H0"),
        "columns:",
    ]
    for key, names in guesses.position.items():
        listed = ", ".join(map(_quoted, names))
        lines.append(f"  {key}: {listed if len(names) == 1 else f'[{listed}]'}")
    ra, dec = guesses.equatorial()
    if ra.max() <= 24:
        lines.append("  # Taken as degrees. For other angles: {name: …, unit: hourangle}, or rad")

    redshift = catalogue.numbers(guesses.redshift)
    if np.nanmedian(redshift) > HIGHEST_REDSHIFT:
        lines.append(
            _with_unit("redshift", guesses.redshift, guesses.unit(guesses.redshift), "km/s")
        )
        redshift = redshift / LIGHT_SPEED
    else:
        lines.append(f"  redshift: {_quoted(guesses.redshift)}")
    near = max(_rounded(np.nanmin(redshift), np.floor), 0.003)
    far = _rounded(np.nanquantile(redshift, 0.999), np.ceil)

    columns, limit, is_flux = _brightness(catalogue, guesses)
    lines += [*columns, _noted("  # weight: COLUMN", "1 / completeness")]
    if is_flux:
        lines.append(_noted(f"band: {{wavelength: {_UNKNOWN}}}", f"{_FILL_IN}, as in 60 um"))
    lines += [
        "limits:",
        limit,
        _noted(f"  redshift: [{near:g}, {far:g}]", "below 0.003, redshift is a poor distance"),
        _noted("redshift_frame: heliocentric", "or convert to local_group or cmb"),
        "footprint:",
        _noted("  boxes:", "the area scales every density"),
        *(f"    - {box}" for box in _boxes(ra, dec)),
        _noted("k_correction: none", "or {polynomial: [0, 1.1]}, or {spectral_index: -2}"),
        "analyses:",
        f"  luminosity_function: {{model: {'saunders' if is_flux else 'schechter'}}}",
        "  # clustering:",
        f"  #   samples: {{near: {{volume_limited: {np.nanmedian(redshift):.2g}}}}}",
    ]
    return lines


def _brightness(catalogue: Catalogue, guesses: Guesses) -> tuple[list[str], str, bool]:
    """The lines under `columns`, the line under `limits`, and whether they are of a flux."""
    if not guesses.brightness:
        advice = f"{_FILL_IN}: the magnitude by which the survey was selected"
        return [_noted(f"  magnitude: {_UNKNOWN}", advice)], "  magnitude: [null, null]", False
    name, *others = guesses.brightness
    choice = f"  # The selection's own band? Others: {', '.join(map(_quoted, others[:8]))}"
    lines = [choice] if others else []
    if guesses.is_flux(name):
        unit, flux = guesses.unit(name), catalogue.linear(name)
        faint = _rounded(np.quantile(flux[flux > 0], 0.01), np.rint)
        linear = Unit.parse(unit)
        limit = f"  flux: [{faint:g} {linear.name if linear else ''}".rstrip() + ", null]"
        note = "faint, then bright" if unit else f"{_FILL_IN}: add the unit"
        return [*lines, _with_unit("flux", name, unit, "Jy or mJy")], _noted(limit, note), True
    magnitudes = catalogue.magnitudes(name)
    faint = np.ceil(np.nanquantile(magnitudes, 0.99) * 20 - 1e-6) / 20
    brightest = np.floor(np.nanmin(magnitudes) * 20 + 1e-6) / 20
    # Without a bright limit, the brightest quarter of a magnitude holds only a galaxy or two.
    is_cut = np.count_nonzero(magnitudes < brightest + 0.25) >= 10
    bright = f"{brightest:g}" if is_cut else _UNKNOWN
    limit = _noted(f"  magnitude: [{bright}, {faint:g}]", "bright, then faint")
    lines += [f"  magnitude: {_quoted(name)}"]
    return [*lines, _noted("  # magnitude_error: COLUMN", "corrects Eddington bias")], limit, False


def _rounded(value: np.floating[Any], direction: np.ufunc) -> float:
    """Round to three significant digits, in the `direction` of np.floor, np.ceil or np.rint."""
    step = 10 ** (np.floor(np.log10(abs(value) or 1)) - 2)
    return float(f"{direction(value / step) * step:.3g}")


def _boxes(ra: Floats, dec: Floats) -> list[str]:
    """A box around each field, or two Galactic caps for a survey of the whole sky."""
    origin, gap = widest_gap(ra)
    if gap < 20 and np.ptp(dec) > 120:
        edge = np.floor(np.abs(convert(ra, dec, "icrs", "galactic")[1]).min() * 2) / 2
        return [f"{{glat: [{edge:g}, 90]}}", f"{{glat: [-90, {-edge:g}]}}"]
    order = np.argsort((ra - origin) % 360)
    steps = np.diff(ra[order]) % 360
    # Fields are parted by a gap of over 1° and 45 median spacings, or about 30 expected galaxies.
    fields = np.split(order, np.flatnonzero(steps > max(1, 45 * float(np.median(steps)))) + 1)
    boxes = []
    for field in fields:
        west, south = np.floor(np.array([ra[field[0]], dec[field].min()]) * 100) / 100
        east, north = np.floor(np.array([ra[field[-1]], dec[field].max()]) * 100 + 1) / 100
        west, east = (0, 360) if gap < 0.02 and len(fields) == 1 else (west, east)
        boxes.append(f"{{ra: [{west:g}, {east:g}], dec: [{south:g}, {min(north, 90):g}]}}")
    return boxes


def _bivariate_survey(guesses: Guesses) -> list[str]:
    x, y = [*map(_quoted, guesses.positive_columns(guesses.catalogue.names)), _UNKNOWN, _UNKNOWN][
        :2
    ]
    return [
        "# No columns were recognised as a position and a redshift. This analysis needs neither.",
        "analyses:",
        "  bivariate:",
        "    pairs:",
        "      pair:",
        _noted(f"        x: {{column: {x}}}", "linear values; add upper_limit: FLAG_COLUMN"),
        f"        y: {{column: {y}}}",
    ]
