"""The survey file's `limits` and `other_limits`."""

from typing import Annotated, Any

from pydantic import Discriminator, Tag

from phistar.settings.base import Range, Settings
from phistar.settings.corrections import KCorrection
from phistar.settings.measurements import HIGHEST_REDSHIFT, Column
from phistar.settings.units import Flux, FluxValue

FARTHEST_EUCLIDEAN = 3000.0  # Mpc


class OwnLimit(Settings):
    """A limit for each galaxy, which moves with it: a column or expression, in the flux's unit."""

    column: str


def _kind_of_limit(limit: Any) -> str:
    return "(own)" if isinstance(limit, dict | OwnLimit) else "(common)"


_Own = Annotated[OwnLimit, Tag("(own)")]
MagnitudeLimit = Annotated[Annotated[float, Tag("(common)")] | _Own, Discriminator(_kind_of_limit)]
FluxLimit = Annotated[Annotated[Flux, Tag("(common)")] | _Own, Discriminator(_kind_of_limit)]
MagnitudeLimits = tuple[MagnitudeLimit | None, MagnitudeLimit | None]
"""The bright limit, then the faint one."""
FluxLimits = tuple[FluxLimit | None, FluxLimit | None]
"""The faint limit, then the bright one."""


def _require_order(limits: MagnitudeLimits | FluxLimits | None) -> None:
    match limits:
        case (FluxValue(unit=first), FluxValue(unit=second)) if first != second:
            raise ValueError(f"the limits are in {first} and {second}, which are different things")
        case (float(low), float(high)) | (FluxValue(low), FluxValue(high)) if low >= high:
            raise ValueError(f"give the smaller limit first, not {[low, high]}")
        case (None, None):
            raise ValueError("both limits are null")


class Limits(Settings):
    """`limits`: those in brightness, and those in `redshift` or in `distance` (Mpc).

    Magnitudes are [bright, faint]. Fluxes are [faint, bright], with a unit, as in `0.3 Jy`. These
    limits are inclusive, and may be null. The sample keeps near < z ≤ far.
    """

    magnitude: MagnitudeLimits | None = None
    flux: FluxLimits | None = None
    absolute_magnitude: tuple[float | None, float | None] | None = None
    """Of M = m − DM − K, with no correction for evolution."""
    redshift: Range | None = None
    distance: Range | None = None

    def _check(self) -> None:
        for pair in (("magnitude", "flux"), ("redshift", "distance")):
            if len(self.given(*pair)) > 1:
                raise ValueError("give either {} or {} limits".format(*pair))
        for limits in (self.magnitude, self.flux, self.absolute_magnitude):
            _require_order(limits)
        if self.redshift and (self.redshift[0] < 0 or self.redshift[1] > HIGHEST_REDSHIFT):
            raise ValueError(f"redshift limits lie in 0 to {HIGHEST_REDSHIFT:g}: give z, not cz")
        if self.distance and (self.distance[0] < 0 or self.distance[1] > FARTHEST_EUCLIDEAN):
            raise ValueError(f"distance limits lie in 0 to {FARTHEST_EUCLIDEAN:g} Mpc")


class OtherLimit(Settings):
    """An entry of `other_limits`: a further band's `magnitude` or `flux`, limits and K(z)."""

    limits: Any
    k_correction: KCorrection = KCorrection(polynomial=[0.0])

    def _check(self) -> None:
        _require_order(self.limits)
        if self.k_correction.sed_fit:
            raise ValueError("sed_fit serves the selection band: give this band's K(z) otherwise")


class OtherMagnitudeLimit(OtherLimit):
    """An entry of `other_limits` in magnitudes."""

    magnitude: str
    limits: MagnitudeLimits


class OtherFluxLimit(OtherLimit):
    """An entry of `other_limits` in flux."""

    flux: Column
    limits: FluxLimits


def _kind_of_band(entry: Any) -> str:
    is_flux = "flux" in entry if isinstance(entry, dict) else isinstance(entry, OtherFluxLimit)
    return "(flux)" if is_flux else "(magnitude)"


OtherBand = Annotated[
    Annotated[OtherMagnitudeLimit, Tag("(magnitude)")] | Annotated[OtherFluxLimit, Tag("(flux)")],
    Discriminator(_kind_of_band),
]
