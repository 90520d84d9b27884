"""A value as text, rounded to its error."""

import math
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal

ERROR_DIGITS = 2
DIGITS_WITHOUT_ERROR = 4
ORDINARY_POWERS = range(-3, 5)  # from 0.001 to 99999, a number needs no power of ten

_EXACT = Context(prec=MAX_PREC)
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Rounded:
    """(value ± error) × 10^exponent, in ASCII. `error` is None where there is none to show."""

    value: str
    error: str | None
    exponent: int


def rounded(value: float, error: float | None) -> Rounded:
    """The error to two significant digits, and the value to the same decimal place.

    Without a positive, finite error the value keeps up to four significant digits. An error of
    zero, that of a fixed parameter, is left out; one that is NaN or infinite is shown as such.
    """
    value = float(value)
    if not math.isfinite(value):
        return Rounded(str(value), None, 0)
    if error and math.isfinite(error):
        spread = _significant(abs(error), ERROR_DIGITS)
        place = Decimal(1).scaleb(spread.adjusted() - ERROR_DIGITS + 1)
        centre = Decimal(repr(value)).quantize(place, context=_EXACT)
        exponent = _exponent(max(centre.copy_abs(), spread))
        return Rounded(_text(centre, exponent), _text(spread, exponent), exponent)
    centre = _significant(value, DIGITS_WITHOUT_ERROR).normalize()
    exponent = _exponent(centre)
    return Rounded(_text(centre, exponent), str(float(error)) if error else None, exponent)


def with_error(value: float, error: float | None) -> str:
    """As "−1.235 ± 0.018" or "(5.12 ± 0.50) × 10⁷"."""
    parts = rounded(value, error)
    text = parts.value if parts.error is None else f"{parts.value} ± {parts.error}"
    text = text.replace("-", "−").replace("inf", "∞")
    if not parts.exponent:
        return text
    power = f" × 10{str(parts.exponent).translate(_SUPERSCRIPTS)}"
    return text + power if parts.error is None else f"({text}){power}"


def _significant(number: float, digits: int) -> Decimal:
    return Decimal(f"{number:.{digits - 1}e}")


def _exponent(number: Decimal) -> int:
    return 0 if number.adjusted() in ORDINARY_POWERS else number.adjusted()


def _text(number: Decimal, exponent: int) -> str:
    return f"{number.scaleb(-exponent, _EXACT):zf}"
