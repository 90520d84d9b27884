"""Numbers that a survey file writes with a unit, such as `300 mJy`."""

from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, WithJsonSchema


def _convert(unit: str, written: Any) -> float:
    """A bare number is refused, because units are never guessed."""
    try:
        # astropy is slow to import, and a number in the usual unit does not need it.
        if isinstance(written, str) and written.endswith(f" {unit}"):
            return float(written.removesuffix(unit))
        from astropy import units

        return float(units.Quantity(written).to_value(unit, units.spectral()))
    except TypeError, ValueError:
        raise ValueError(f"{written!r} should be a number and a unit, as in '1 {unit}'") from None


def _reader(unit: str) -> BeforeValidator:
    return BeforeValidator(partial(_convert, unit))


def _writer(unit: str) -> PlainSerializer:
    return PlainSerializer(lambda value: f"{value!r} {unit}")


_Positive = Annotated[float, Field(gt=0), WithJsonSchema({"type": "string"})]
Jansky = Annotated[_Positive, _reader("Jy"), _writer("Jy")]
Micron = Annotated[_Positive, _reader("um"), _writer("um")]
SquareDegrees = Annotated[_Positive, Field(le=41253), _reader("deg2"), _writer("deg2")]
