"""The parts of a selection: a field's limits in each band, and the galaxies' fluxes in those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats, Integers
from phistar.survey.cosmology import grid_position, interpolate
from phistar.survey.detection import Detection


class Limit(NamedTuple):
    """Sharp limits on `log_flux` in dex, in the `band` of that index; 0 is the selection band."""

    band: int
    faint: float = -np.inf
    bright: float = np.inf


@dataclass(frozen=True, eq=False)
class Field:
    """An area within which one set of conditions decides whether a galaxy is seen.

    Attributes
    ----------
    area_fraction
        Its part of the survey's effective area. Where a galaxy could meet the conditions of two
        fields on the same sky, a third, of negative area, takes away what they count twice.
    sector
        The index of the sector of sky that it covers.
    redshift_range
        (near, far).
    limits
        The sharp limits, all of which must be passed.
    detection
        The probability that a galaxy which passes them is detected, if that is not 1.
    """

    area_fraction: float = 1.0
    sector: int = 0
    redshift_range: tuple[float, float] = (0.0, np.inf)
    limits: tuple[Limit, ...] = ()
    detection: Detection | None = None

    def within(self, redshift_range: tuple[float, float], limits: tuple[Limit, ...]) -> Self:
        """This field under further conditions, with one `Limit` for each band."""
        by_band: dict[int, Limit] = {}
        for band, faint, bright in (*self.limits, *limits):
            known = by_band.get(band, Limit(band))
            by_band[band] = Limit(band, max(faint, known.faint), min(bright, known.bright))
        near, far = zip(self.redshift_range, redshift_range, strict=True)
        merged = tuple(sorted(by_band.values()))
        return replace(self, redshift_range=(max(near), min(far)), limits=merged)

    def admits(self, redshift: Floats, bands: Sequence[Photometry]) -> Flags:
        """Whether each galaxy, at its `redshift` and its fluxes in `bands`, passes the limits."""
        passes = (redshift > self.redshift_range[0]) & (redshift <= self.redshift_range[1])
        for band, faint, bright in self.limits:
            passes &= is_within(bands[band].log_flux, faint, bright)
        return passes

    @property
    def is_empty(self) -> bool:
        """Whether its conditions exclude one another."""
        near, far = self.redshift_range
        return near >= far or any(limit.faint >= limit.bright for limit in self.limits)


@dataclass(frozen=True, eq=False)
class Photometry:
    """The galaxies' brightness in one band, and how that would change with redshift.

    Whatever a limit cuts is written as a band. For a galaxy's own limit, `log_flux` is
    log₁₀(S/S_lim). For an absolute magnitude, K(z) is minus the distance modulus.

    Attributes
    ----------
    log_flux
        −0.4 m or log₁₀ of the flux, for each galaxy.
    k_basis, k_coefficients
        K(z) in mag is `k_basis @ k_coefficients[galaxy]`, with a row of the basis for each node of
        REDSHIFTS. A single row of coefficients is common to all galaxies.
    label
        What it is, for messages.
    """

    log_flux: Floats
    k_basis: Floats
    k_coefficients: Floats
    label: str = ""

    def subset(self, chosen: Flags | Integers) -> Self:
        """The galaxies that are `chosen`, by flag or by index."""
        rows = self.k_coefficients
        own = rows if len(rows) == 1 else rows[chosen]
        return replace(self, log_flux=self.log_flux[chosen], k_coefficients=own)

    def k_correction(self, redshift: ArrayLike) -> Floats:
        """Each galaxy's K in mag, at one `redshift` or at one for each."""
        return k_at(self.k_basis, self.k_coefficients, redshift)


def is_within(log_flux: Floats, faint: float, bright: float) -> Flags:
    """Whether each `log_flux` is within the limits, or on one but for the rounding of its unit."""
    return (log_flux >= faint - 1e-12) & (log_flux <= bright + 1e-12)


def k_at(basis: Floats, coefficients: Floats, redshift: ArrayLike) -> Floats:
    """K in mag at `redshift`, for each row of `coefficients`; the curves are as in `Photometry`."""
    if len(coefficients) == 1:
        return interpolate(basis @ coefficients[0], redshift)
    node, fraction = grid_position(np.broadcast_to(redshift, len(coefficients)))
    below, above = (np.einsum("ij,ij->i", basis[node + up], coefficients) for up in (0, 1))
    k: Floats = below + fraction * (above - below)
    return k


def shared_if_equal(coefficients: Floats) -> Floats:
    """One row of `coefficients` if all rows are the same, and otherwise all of them."""
    return coefficients[:1] if np.all(coefficients == coefficients[:1]) else coefficients
