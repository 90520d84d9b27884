"""Which of a catalogue's columns look like positions, redshifts and brightnesses."""

import re
from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.measurements import Column, Columns
from phistar.survey.observables import read_positions

MOST_CANDIDATES = 60
# Patterns match a whole name, in lower case, without its punctuation or bracketed unit.
_EPOCH = r"(j?2000|icrs|deg)*"
_POSITIONS = [
    {"ra": [rf"(ra|alpha|rightascension){_EPOCH}"], "dec": [rf"(dec?|delta|declination){_EPOCH}"]},
    {"ra": ["rah", "ram", "ras"], "dec": ["de|decsign", "dec?d", "dec?m", "dec?s"]},
    {"glon": ["glon|long?|l"], "glat": ["glat|lat|b"]},
]
_REDSHIFTS = ["redshift|zspec|specz|z", "z(helio?|cmb|tonry|gama|best|obs)", "(cz|v(el|hel)).*|hrv"]
_MAGNITUDE = r".*(mag|petro).*|[ugrizyjhkbv]|ks|kt|bj"
_FLUX = r".*(flux|fnu).*|[sf]\d+(um)?"
_NOT_A_MEASUREMENT = r"e_.*|.*(err|sig|unc|flag|qual|abs).*|.*id"
_BRACKETED = r"\s*[\[(](.*)[\])]$"


@dataclass(frozen=True)
class Guesses:
    """The columns of a catalogue that appear to hold positions and redshifts, or None.

    `position` maps `ra` and `dec`, or `glon` and `glat`, to one column or to sexagesimal parts.
    """

    catalogue: Catalogue
    position: dict[str, list[str]] | None
    redshift: str | None

    def unit(self, name: str) -> str | None:
        """The unit of column `name`: the file's, or else the one in brackets in the name."""
        in_name = re.search(_BRACKETED, name)
        unit = self.catalogue.unit_of(Column(name=name))
        return str(unit) if unit else (in_name[1] if in_name else None)

    def is_flux(self, name: str) -> bool:
        """Whether column `name` looks like a flux density, by its name or by a unit in janskys."""
        return (self.unit(name) or "").rstrip(")").endswith("Jy") or _matches(_FLUX, name)

    @property
    def brightness(self) -> list[str]:
        """The magnitude and flux columns, first the one whose faint end is cut most sharply."""
        sharpness = {}
        candidates = [
            name
            for name in self.catalogue.names
            if name != self.redshift
            and (self.unit(name) == "mag" or _matches(_MAGNITUDE, name) or self.is_flux(name))
        ]
        for name in self.positive_columns(candidates):
            values = self.catalogue.linear(name)
            values = values[values > 0]
            log_flux = np.log10(values) if self.is_flux(name) else -0.4 * values
            edge, bulk, median = np.quantile(log_flux, [0.01, 0.1, 0.5])
            sharpness[name] = (bulk - edge) / (median - edge) if median > edge else np.inf
        return sorted(sharpness, key=sharpness.__getitem__)

    def positive_columns(self, names: list[str]) -> list[str]:
        """Those of the `names` that look like measurements and are positive in over 90% of rows.

        Errors, flags and identifiers are skipped, and only the first 60 of the rest are read.
        """
        names = [name for name in names if not re.fullmatch(_NOT_A_MEASUREMENT, name.lower())]
        self.catalogue.load(names := names[:MOST_CANDIDATES])
        return [name for name in names if np.mean(_numbers_or_nan(self.catalogue, name) > 0) > 0.9]

    def equatorial(self) -> tuple[Floats, Floats]:
        """Right ascension and declination in degrees, of the rows that have a position."""
        assert self.position is not None
        named = {key: names if names[1:] else names[0] for key, names in self.position.items()}
        ra, dec = read_positions(self.catalogue, Columns.model_validate(named))
        known = np.isfinite(ra + dec)
        return ra[known], dec[known]


def guess_columns(catalogue: Catalogue) -> Guesses:
    """Guess the position and redshift columns from their names, and the redshifts' values."""

    def named(pattern: str) -> list[str]:
        return [name for name in catalogue.names if _matches(pattern, name)]

    positions = (
        {key: [named(pattern)[0] for pattern in patterns] for key, patterns in form.items()}
        for form in _POSITIONS
        if all(named(pattern) for patterns in form.values() for pattern in patterns)
    )
    redshifts = (
        name
        for pattern in _REDSHIFTS
        for name in named(pattern)
        # A column named z whose median is between 10 and 40 holds z-band magnitudes.
        if np.any((values := _numbers_or_nan(catalogue, name)) > 0)
        and (name.lower() != "z" or not 10 < np.nanmedian(values) < 40)
    )
    return Guesses(catalogue, next(positions, None), next(redshifts, None))


def _matches(pattern: str, name: str) -> bool:
    bare = re.sub(r"[^a-z0-9]", "", re.sub(_BRACKETED, "", name).lower())
    return bool(re.fullmatch(pattern, bare))


def _numbers_or_nan(catalogue: Catalogue, name: str) -> Floats:
    try:
        return catalogue.linear(name)
    except PhistarError:
        return np.full(len(catalogue), np.nan)
