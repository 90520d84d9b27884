"""s_i(z): the part of the survey's area over which galaxy i would be seen, if it were at z."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from phistar.arrays import Flags, Floats, Integers, as_indices
from phistar.survey.fields import Limit, Photometry
from phistar.survey.selection import Selection
from phistar.survey.z_max import fades, limiting_redshift, visible_intervals


@dataclass(frozen=True, eq=False)
class Visibility:
    """Each galaxy's s(z), as a sum of intervals of redshift with a constant area in each.

    One sharp limit gives a single interval, from z_min to z_max. Fields add up as in Avni & Bahcall
    (1980).

    Attributes
    ----------
    near, far
        The ends of the intervals, with a row for each interval and a column for each galaxy.
    area_fraction
        The part of the effective area that each covers, times the probability of detection. A
        single column is common to all galaxies.
    sector
        The sector of sky to which each row belongs.
    """

    near: Floats
    far: Floats
    area_fraction: Floats
    sector: Integers

    def integral(self, within: Callable[[Floats], Floats]) -> Floats:
        """Each galaxy's ∫ s(z) dF, where `within` gives F(z), such as the volume."""
        parts = zip(self.near, self.far, self.area_fraction, strict=True)
        total = np.zeros(self.near.shape[1])
        last = outer = np.empty(0)
        for near, far, area in parts:
            # The cells of a detection table follow on from each other.
            inner = outer if np.array_equal(near, last) and len(near) else _of_each(within, near)
            last, outer = far, _of_each(within, far)
            total += area * (outer - inner)
        return total

    def at(self, redshift: Floats | float) -> Floats:
        """Each galaxy's s at one `redshift`, or at one for each."""
        is_seen = (self.near < redshift) & (redshift <= self.far)
        return np.asarray((is_seen * self.area_fraction).sum(axis=0))

    def total_at(self, redshift: Floats, values: Floats) -> Floats:
        """Σ s(z) × `values` over the galaxies, at each `redshift`."""
        added = np.broadcast_to(values * self.area_fraction, self.near.shape).ravel()

        def beyond(ends: Floats) -> Floats:
            order = np.argsort(ends, axis=None)
            remaining = np.r_[np.cumsum(added[order][::-1])[::-1], 0]
            return np.asarray(remaining[np.searchsorted(ends.ravel()[order], redshift)])

        return np.maximum(beyond(self.far) - beyond(self.near), 0)

    def extent(self, redshift: Floats) -> tuple[Floats, Floats]:
        """The least and greatest redshift at which each galaxy, now at `redshift`, is visible."""
        if len(self.near) == 1:
            return self.near[0], self.far[0]
        is_seen = (self.far > self.near) & (self.area_fraction > 0)
        near, far = (np.where(is_seen, end, redshift) for end in (self.near, self.far))
        return near.min(axis=0), far.max(axis=0)

    def subset(self, chosen: Flags | Integers) -> Self:
        """The galaxies that are `chosen`, by flag or by index."""
        area = self.area_fraction
        indices = as_indices(chosen)
        return replace(
            self,
            near=self.near.take(indices, axis=1),
            far=self.far.take(indices, axis=1),
            area_fraction=area if area.shape[1] == 1 else area.take(indices, axis=1),
        )

    def clipped(self, low: Floats | float, high: Floats | float) -> Self:
        """What lies between the redshifts `low` and `high`."""
        return replace(self, near=np.clip(self.near, low, high), far=np.clip(self.far, low, high))

    def during(self, near: Floats, far: Floats) -> Self:
        """What lies within some intervals, whose ends `near` and `far` have a row for each."""
        parts = [
            self.clipped(low, np.maximum(low, high)) for low, high in zip(near, far, strict=True)
        ]
        names = "near", "far", "area_fraction", "sector"
        return type(self)(
            *(np.concatenate([getattr(each, name) for each in parts]) for name in names)
        )

    def in_sector(self, sector: int) -> Self:
        """What lies in one `sector` of sky."""
        rows = self.sector == sector
        return type(self)(
            self.near[rows], self.far[rows], self.area_fraction[rows], self.sector[rows]
        )


def _of_each(within: Callable[[Floats], Floats], redshift: Floats) -> Floats:
    is_common = len(redshift) and redshift.min() == redshift.max()
    return within(redshift[:1] if is_common else redshift)


def visibility_of(
    selection: Selection, bands: Sequence[Photometry], levels: Sequence[Floats]
) -> Visibility:
    """Where each galaxy meets the conditions of each of the `selection`'s fields.

    `levels` are the log luminosities (dex) in the `bands`: log flux plus the modulus.
    """
    bounds, count = selection.redshift_range, len(levels[0])
    curves = [(selection.common_modulus, each.k_basis, each.k_coefficients) for each in bands]
    is_fading = cache(lambda band: fades(*curves[band], bounds))

    @cache
    def intervals(limit: Limit) -> tuple[Floats, Floats]:
        band, faint, bright = limit
        if not is_fading(band):
            return visible_intervals(levels[band], (faint, bright), *curves[band], bounds)
        near, far = (
            limiting_redshift(levels[band] - flux, *curves[band], bounds)
            if np.isfinite(flux)
            else np.array([end])
            for flux, end in zip((bright, faint), bounds, strict=True)
        )
        return near[None], far[None]

    rows: list[tuple[Floats, Floats, Floats, int]] = []
    for field in selection.all_fields:
        low, high = field.redshift_range
        spans = [(np.full(count, low), np.full(count, high))]
        for limit in field.limits:
            spans = [
                (np.clip(start, near, far), np.clip(end, near, far))
                for near, far in spans
                for start, end in zip(*intervals(limit), strict=True)
            ]
        for near, far in spans:
            far, area = np.maximum(near, far), np.array([field.area_fraction])
            if table := field.detection:
                edges, chances = table.cells(
                    near, far, levels[table.band], curves[table.band], selection.distances
                )
                cells = zip(edges[:-1], edges[1:], chances, strict=True)
                rows += [(start, end, area * chance, field.sector) for start, end, chance in cells]
            else:
                rows.append((near, far, area, field.sector))
    rows = [row for row in rows if np.any(row[1] > row[0])]
    nowhere = np.full(count, bounds[0])
    starts, ends, areas, sectors = zip(*rows or [(nowhere, nowhere, np.ones(1), 0)], strict=True)
    area_fraction = np.array(np.broadcast_arrays(*areas))
    return Visibility(np.array(starts), np.array(ends), area_fraction, np.array(sectors))
