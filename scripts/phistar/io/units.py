"""Units as files and users spell them."""

import re
from contextlib import suppress
from typing import Any, NamedTuple, Self
from warnings import catch_warnings

from phistar.arrays import Floats

_WORDS = {
    **{word.casefold(): word for word in ("Jy", "mJy", "uJy", "nJy", "Mpc", "kpc")},
    **{word: word for word in ("km", "m", "s", "arcmin", "arcsec", "dex", "redshift")},
    **dict.fromkeys(("deg", "degree", "degrees"), "deg"),
    **dict.fromkeys(("rad", "radian", "radians"), "rad"),
    **dict.fromkeys(("mag", "mags", "magnitude", "magnitudes"), "mag"),
    **dict.fromkeys(("mmag", "millimag"), "mmag"),
    **dict.fromkeys(("µjy".casefold(), "microjy", "mujy"), "uJy"),
    "jansky": "Jy",
    "sec": "s",
    "MJy": "MJy",
}
_WHOLE_UNITS = {
    **dict.fromkeys(("h", "hr", "hour", "hours", "h:m:s"), "hourangle"),
    **dict.fromkeys(("nanomaggy", "nanomaggies", "nmgy"), "3.631e-6 Jy"),
    **dict.fromkeys(("none", "unitless", "dimensionless", "redshift"), ""),
    "d:m:s": "deg",
}
_LOGARITHM = re.compile(r"(?i)\[(.*)\]|(?:dex|lg|log|log10)(?: *[(\[](.*)[)\]]| +(.*))?")


class Unit(NamedTuple):
    """A column's unit.

    Attributes
    ----------
    name
        The unit in astropy's spelling, or "" for a pure number.
    is_log
        Whether the column holds log₁₀ of a value in that unit.
    """

    name: str
    is_log: bool = False

    @classmethod
    def parse(cls, written: str | None) -> Self | None:
        """The unit that is `written`, or None if none is. `[mJy]` and `dex(mJy)` are log₁₀."""
        text = (written or "").strip(" \"'")
        if logarithm := _LOGARITHM.fullmatch(text):
            text = "".join(filter(None, logarithm.groups()))
        text = re.sub(r"^\(([^()]*)\)$", r"\1", text).strip()
        text = _WHOLE_UNITS.get(text.casefold(), text if text.strip("-") else "")
        name = re.sub(r"[^\W\d]+", lambda word: _spelt(word[0]), text)
        # Brackets around an angle or a magnitude can only be decoration.
        is_log = bool(logarithm) and name not in ("deg", "rad", "hourangle", "mag", "mmag")
        return cls(name, is_log) if name or is_log else None

    def factor_to(self, target: str) -> float | None:
        """How many of `target` make one of this unit, or None if they measure different things."""
        if self.name == target:
            return 1.0
        parsed = self.parsed()
        return (
            float(parsed.to(target))
            if parsed is not None and parsed.is_equivalent(target)
            else None
        )

    def parsed(self) -> Any:
        """This unit as astropy's, or None if astropy does not know it."""
        from astropy import units

        for notation in ("generic", "cds"):
            with suppress(ValueError), catch_warnings(action="ignore"):  # of erg/s/cm2's slashes
                return units.Unit(self.name.replace("²", "2"), format=notation)
        return None

    def linear(self, values: Floats) -> Floats:
        """`values`, or 10 to their power if this unit is logarithmic."""
        return 10**values if self.is_log else values

    def __str__(self) -> str:
        return f"dex({self.name})" if self.is_log else self.name


def _spelt(word: str) -> str:
    return _WORDS.get(word) or _WORDS.get(word.casefold(), word)
