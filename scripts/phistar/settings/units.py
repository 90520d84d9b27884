"""Numbers that a survey file writes with a unit, such as `300 mJy`."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple
from warnings import catch_warnings

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema


def _convert(unit: str, written: Any) -> float:
    """A bare number is refused, because units are never guessed."""
    try:
        # astropy is slow to import, and a number in the usual unit does not need it.
        if isinstance(written, str) and written.endswith(f" {unit}"):
            return float(written.removesuffix(unit))
        from astropy import units

        written = written.replace("²", "2") if isinstance(written, str) else written
        with catch_warnings(action="ignore"):  # astropy frowns on the slashes of erg/s/cm2
            return float(units.Quantity(written).to_value(unit, units.spectral()))
    except TypeError, ValueError:
        raise ValueError(f"{written!r} should be a number and a unit, as in '1 {unit}'") from None


def _reader(unit: str) -> BeforeValidator:
    return BeforeValidator(partial(_convert, unit))


def _writer(unit: str) -> PlainSerializer:
    return PlainSerializer(lambda value: f"{value!r} {unit}")


FLUX_UNITS = ("Jy", "erg/(s cm2)", "Jy km/s")
"""A flux density, a flux in a band or line, and a line's flux density summed over velocity."""


class FluxValue(NamedTuple):
    """A positive `value` in a `unit` that is one of `FLUX_UNITS`."""

    value: float
    unit: str


def _read_flux(written: Any) -> FluxValue:
    if isinstance(written, FluxValue):
        return written
    for unit in FLUX_UNITS:
        with suppress(ValueError):
            value = _convert(unit, written)
            break
    else:
        raise ValueError(f"{written!r} should be a number and a unit, as in '1 Jy'")
    if not 0 < value < float("inf"):
        raise ValueError(f"a flux limit is greater than 0, not {written!r}")
    return FluxValue(value, unit)


_TEXT = WithJsonSchema({"type": "string"})
_Positive = Annotated[float, Field(gt=0), _TEXT]
Flux = Annotated[
    FluxValue,
    PlainValidator(_read_flux),
    PlainSerializer(lambda flux: f"{flux.value!r} {flux.unit}"),
    _TEXT,
]
Micron = Annotated[_Positive, _reader("um"), _writer("um")]
SquareDegrees = Annotated[_Positive, Field(le=41253), _reader("deg2"), _writer("deg2")]
