"""Which of a catalogue's columns look like positions, redshifts and brightnesses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.units import Unit
from phistar.settings.measurements import Column, Columns
from phistar.statistics.edges import sharp_limit
from phistar.survey.observables import read_positions

MOST_CANDIDATES = 60
HIGHEST_LIKELY_REDSHIFT = 9
"""Catalogues write "none" as 9.99 and the like."""

# Patterns match a whole name, in lower case, without its punctuation or bracketed unit.
_EPOCH = r"(j?2000|icrs|deg(rees)?)*"
_RA, _DEC = "ra|alpha|rightascension", "dec?|decl|delta|declination"
_EQUATORIAL = [
    {"ra": [rf"({_RA}){_EPOCH}"], "dec": [rf"({_DEC}){_EPOCH}"]},
    {"ra": ["rah", "ram", "ras"], "dec": ["de|decsign", "dec?d", "dec?m", "dec?s"]},
    {"ra": ["rah", "ram", "ras"], "dec": ["dec?d", "dec?m", "dec?s"]},
]
_GALACTIC = {"glon": ["(g|gal)?(long?|l|lii)(deg)?"], "glat": ["(g|gal)?(lat|b|bii)(deg)?"]}
_NOT_A_POSITION = r".*(err|sig|unc|pm|off|1950).*|[ed]ra.*|ra[ms]"
_WHOSE = (
    "sp|spec|hel|helio|cmb|lg|tonry|flow|best|obs|final|noqso|sdss|gama|desi|boss|nsa|ned|[26]df"
)
# In order of preference. A match to any later pattern is a guess.
_REDSHIFTS = ["redshift|zspec|specz", "z", f"(z|redshift)({_WHOSE})+|({_WHOSE})+(z|redshift)"]
_VELOCITY = "cz.*|(v|vel|velocity)(h|hel|helio|lg|cmb|lsr|gsr|r|rad|opt|sys|hi|21|obs)?|h?rv"
_OTHER_REDSHIFTS = ["(?!.*ph)(.*redshift.*|z.*|.*z)", ".*(redshift|zph|photo?z).*"]
_NOT_A_REDSHIFT = r".*(mag|flux|min|max|conf|warn|prob|ext|cartesian|met).*|[edaknq]z"
_DISTANCE = "(lum)?dist(ance)?(mpc)?|dl?(mpc)?"
_BANDS = "[ugrizyjhkbv]|ks|bj|[fn]uv|w[1-4]"
_MAGNITUDE = rf".*(mag|petro).*|m?({_BANDS})(t|tot|c|tc|0|ab|auto|kron|model|sdss|2mass)?"
_NOT_A_MAGNITUDE = r".*(rad|r50|r90|ivar|image|ext).*"
_ABSOLUTE_MAGNITUDE = r"m.*|.*(abs|mag).*"
_LINE_FLUX = r"(hi|co\d*)(int)?flux|(flux|[sf])(int)?(hi|21|co\d*)"
_FLUX = rf".*(flux|fnu).*|[sf]\d+(um|[mg]hz)?|\d+f|[sf](int|peak|tot)|{_LINE_FLUX}"
_NOT_A_MEASUREMENT = r"[eu]_.*|.*(err|sig|unc|flag|qual|ivar).*|.*id"
_BOOKKEEPING = (
    r".*(id|idx|index|nr|no|num|number|name|code|counter|jd|date|epoch|year)\d*|(m?jd|date|time).*"
    rf"|(c|[ge])?({_RA}|{_DEC}|long?|lat)({_EPOCH}|b?1950|deg.*|[hdms])"
)
_BRACKETED = r"\s*[\[(](.*)[\])]$"


@dataclass(frozen=True)
class Guesses:
    """The columns of `catalogue` that appear to hold each quantity, by their names and values."""

    catalogue: Catalogue

    def unit(self, name: str) -> str | None:
        """The unit of column `name`: the file's, or else the one in brackets in the name."""
        in_name = re.search(_BRACKETED, name)
        unit = self.catalogue.unit_of(Column(name=name))
        return str(unit) if unit else (in_name[1] if in_name else None)

    def named(self, pattern: str) -> list[str]:
        """The columns whose names match `pattern`, in lower case and without punctuation."""
        return [name for name in self.catalogue.names if _matches(pattern, name)]

    def values(self, name: str) -> Floats:
        """The linear values of column `name`, or NaN throughout if they are not numbers."""
        try:
            return self.catalogue.linear(name)
        except PhistarError:
            return np.full(len(self.catalogue), np.nan)

    @cached_property
    def position(self) -> dict[str, list[str]] | None:
        """`ra` and `dec`, or `glon` and `glat`, each as one column or as sexagesimal parts."""
        for position in self._possible_positions():
            with suppress(PhistarError):
                if np.isfinite(np.add(*self._read(position))).any():
                    return position
        return None

    def _possible_positions(self) -> Iterator[dict[str, list[str]]]:
        def matching(*forms: dict[str, list[str]]) -> Iterator[dict[str, list[str]]]:
            for form in forms:
                if all(self.named(part) for parts in form.values() for part in parts):
                    yield {key: [self.named(part)[0] for part in form[key]] for key in form}

        yield from matching(*_EQUATORIAL)
        # Any two names that differ only as RA does from Dec, such as RAdeg_HI and Decdeg_HI.
        for ra in self.named(f"(?!({_NOT_A_POSITION})$).*({_RA}).*"):
            for stem in re.finditer(_RA, bare := _bare(ra)):
                ending = bare[stem.end() :].replace("hms", "[dh]ms")
                for dec in self.named(f"{bare[: stem.start()]}({_DEC}){ending}"):
                    yield {"ra": [ra], "dec": [dec]}
        yield from matching(_GALACTIC)

    def _read(self, position: dict[str, list[str]]) -> tuple[Floats, Floats]:
        named = {key: names if names[1:] else names[0] for key, names in position.items()}
        return read_positions(self.catalogue, Columns.model_validate(named))

    def equatorial(self) -> tuple[Floats, Floats]:
        """Right ascension and declination in degrees, NaN where a row has none."""
        assert self.position is not None
        return self._read(self.position)

    @cached_property
    def redshift(self) -> str | None:
        """The column of redshifts, or of velocities."""
        for pattern in (*_REDSHIFTS, _VELOCITY, *_OTHER_REDSHIFTS):
            for name in self._measurements(self.named(pattern)):
                values = self.values(name)
                if not len(positive := values[values > 0]):
                    continue
                # Between the two lie magnitudes, as in the z and V bands.
                is_velocity = bool(np.median(positive) > 40)
                is_redshift = np.quantile(positive, 0.25) < HIGHEST_LIKELY_REDSHIFT - 1
                if pattern in _OTHER_REDSHIFTS:
                    is_redshift &= np.any(positive % 1) and not _matches(_NOT_A_REDSHIFT, name)
                    is_velocity = False
                if is_velocity or (is_redshift and pattern != _VELOCITY):
                    return name
        return None

    def is_surely_redshift(self, name: str) -> bool:
        """Whether `name` is an ordinary one for a spectroscopic redshift or a velocity."""
        return _matches("|".join([*_REDSHIFTS, _VELOCITY]), name)

    @cached_property
    def distance(self) -> str | None:
        """The column of distances, unless its unit shows that it is an angle."""
        for name in self.named(_DISTANCE):
            unit = Unit.parse(self.unit(name))
            if (not unit or unit.factor_to("Mpc")) and np.mean(self.values(name) > 0) > 0.5:
                return name
        return None

    def is_flux(self, name: str) -> bool:
        """Whether column `name` looks like a flux, by its name or by a unit in janskys."""
        return bool(re.search(r"Jy(?!/)", self.unit(name) or "")) or _matches(_FLUX, name)

    def is_line_flux(self, name: str) -> bool:
        """Whether column `name` looks like a flux that is integrated over velocity."""
        unit = self.unit(name)
        return "Jy" in unit and "km" in unit if unit else _matches(_LINE_FLUX, name)

    def apparent(self, name: str) -> Floats:
        """The fluxes or magnitudes in column `name`, with NaN where they are not positive."""
        values = self.values(name) if self.is_flux(name) else self.catalogue.magnitudes(name)
        return np.where(values > 0, values, np.nan)

    @cached_property
    def brightness(self) -> list[str]:
        """The magnitude and flux columns, first the one whose faint end is cut most sharply."""
        magnitudes = set(self.named(_MAGNITUDE)) - set(self.named(_NOT_A_MAGNITUDE))
        candidates = [
            name
            for name in self.catalogue.names
            if name != self.redshift
            and not any(name in names for names in (self.position or {}).values())
            and (self.unit(name) in ("mag", "mmag") or name in magnitudes or self.is_flux(name))
        ]
        softness = {}
        for name in self._positive(candidates):
            values, is_flux = self.apparent(name), self.is_flux(name)
            if np.isnan(values).all() or not (is_flux or 3 < np.nanmedian(values) < 35):
                continue
            log_flux = np.log10(values) if is_flux else -0.4 * values
            edge, bulk, median = np.nanquantile(log_flux, [0.01, 0.1, 0.5])
            softness[name] = (
                np.isnan(values).mean() > 0.1,
                sharp_limit(values, upper=not is_flux) is None,
                (bulk - edge) / (median - edge) if median > edge else np.inf,
            )
        return sorted(softness, key=softness.__getitem__)

    @cached_property
    def absolute_magnitudes(self) -> list[str]:
        """The columns that are named as magnitudes, and mostly lie between −35 and −8."""
        return [
            name
            for name in self._measurements(self.named(_ABSOLUTE_MAGNITUDE))
            if np.mean(np.abs(self.values(name) + 21.5) < 13.5) > 0.5
        ]

    @property
    def quantities(self) -> list[str]:
        """Positive measurements, fluxes first: no ids, dates, positions, errors or flags."""
        positions = [name for names in (self.position or {}).values() for name in names]
        skipped = {*positions, *self.named(_BOOKKEEPING)}
        found = self._positive([name for name in self.catalogue.names if name not in skipped])
        # Whole numbers without a unit are most likely labels.
        found = [name for name in found if self.unit(name) or np.any(self.values(name) % 1 > 0)]
        return sorted(found, key=lambda name: not self.is_flux(name))

    def _measurements(self, names: list[str]) -> list[str]:
        """The first 60 of the `names` that are no errors, flags or ids, read in one pass."""
        names = [name for name in names if not re.fullmatch(_NOT_A_MEASUREMENT, name.lower())]
        self.catalogue.load(names := names[:MOST_CANDIDATES])
        return names

    def _positive(self, names: list[str]) -> list[str]:
        return [name for name in self._measurements(names) if np.mean(self.values(name) > 0) > 0.5]


def _bare(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", re.sub(_BRACKETED, "", name).lower())


def _matches(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, _bare(name)))
