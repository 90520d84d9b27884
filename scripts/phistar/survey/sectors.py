"""The sky of a survey with several fields, cut into sectors that each lie in one set of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError
from phistar.survey.footprint import Footprint, PointFootprint, Positions

LATTICE = 1 << 19
MOST_OVERLAPPING = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class BareArea(Footprint):
    """The footprint of a catalogue without positions, of which only the area is known."""

    def _covers(self, ra: Floats, dec: Floats) -> Flags:
        return np.ones(len(ra), dtype=bool)

    def _candidates(self, count: int, rng: np.random.Generator) -> Positions:
        return self.even_points(count)

    def even_points(self, count: int = 1 << 17) -> Positions:
        raise PhistarError("this needs positions on the sky: give columns.ra and columns.dec")


@dataclass(frozen=True, eq=False, kw_only=True)
class Sector(Footprint):
    """The part of one footprint, `whole`, that is `inside` some others and `outside` the rest."""

    whole: Footprint
    inside: tuple[Footprint, ...]
    outside: tuple[Footprint, ...]

    def _within_others(self, ra: Floats, dec: Floats) -> Flags:
        tests = [other.contains(ra, dec) for other in self.inside]
        return np.all([*tests, *(~other.contains(ra, dec) for other in self.outside)], axis=0)

    def _covers(self, ra: Floats, dec: Floats) -> Flags:
        return self.whole._covers(ra, dec) & self._within_others(ra, dec)

    def _candidates(self, count: int, rng: np.random.Generator) -> Positions:
        return self._of(*self.whole._candidates(count, rng))

    def even_points(self, count: int = 1 << 17) -> Positions:
        wanted = min(count * self.whole.area / self.area, max(count, LATTICE))
        return self._of(*self.whole.even_points(int(wanted)))

    def _of(self, ra: Floats, dec: Floats) -> Positions:
        kept = self._within_others(ra, dec)
        return ra[kept], dec[kept]


@dataclass(frozen=True, eq=False, kw_only=True)
class JoinedFootprint(Footprint):
    """The union of `sectors` that do not overlap."""

    sectors: tuple[Footprint, ...]

    def _covers(self, ra: Floats, dec: Floats) -> Flags:
        return self.completeness(ra, dec) > 0

    def completeness(self, ra: Floats, dec: Floats) -> Floats:
        return np.asarray(np.max([each.completeness(ra, dec) for each in self.sectors], axis=0))

    def _candidates(self, count: int, rng: np.random.Generator) -> Positions:
        areas = np.array([each.effective_area for each in self.sectors])
        counts = rng.multinomial(count, areas / areas.sum())
        drawn = [each.draw(number, rng) for each, number in zip(self.sectors, counts, strict=True)]
        ra, dec = rng.permutation(np.hstack(drawn), axis=1)
        return ra, dec

    def even_points(self, count: int = 1 << 17) -> Positions:
        ra, dec = np.hstack(
            [each.even_points(max(int(count * each.area / self.area), 1)) for each in self.sectors]
        )
        return ra, dec


@dataclass(frozen=True, eq=False)
class Sectors:
    """How the footprints of several fields divide the sky.

    Attributes
    ----------
    footprint
        Their union.
    areas
        For each sector, the effective area in sr of each field that covers it, by the field's
        index.
    """

    footprint: JoinedFootprint
    areas: list[dict[int, float]]

    def label(self, field: int, ra: Floats, dec: Floats) -> Integers:
        """The sector of each galaxy of a `field`, at `ra` and `dec` in degrees."""
        options = [place for place, covering in enumerate(self.areas) if field in covering]
        # A sliver too thin to be measured goes with the field's largest sector.
        labels = np.full(
            len(ra), max(options, key=lambda place: self.areas[place][field]), np.int16
        )
        for place in options if len(options) > 1 else ():
            labels[self.footprint.sectors[place].contains(ra, dec)] = place
        return labels


def divide_sky(fields: Sequence[Footprint], is_same_sky: Callable[[int, int], bool]) -> Sectors:
    """Cut the footprints of `fields` where they overlap.

    A bare area overlaps no other, unless `is_same_sky` says so of the two fields' places. The area
    of an overlap is measured on an even lattice over the first field that covers it.
    """
    placed = [place for place, each in enumerate(fields) if is_placed(each)]
    sectors: list[Footprint] = []
    areas: list[dict[int, float]] = []
    for own, whole in enumerate(fields):
        others = [place for place in placed if place != own] if own in placed else []
        # A coarse look, both ways, spares fields that lie apart the fine one.
        others = [
            each for each in others if _meet(whole, fields[each]) or _meet(fields[each], whole)
        ]
        if isinstance(whole, BareArea):
            alike = (each for each in areas if all(is_same_sky(other, own) for other in each))
            if covering_area := next(alike, None):
                covering_area[own] = whole.effective_area
                continue
        if not others:
            sectors.append(whole)
            areas.append({own: whole.effective_area})
            continue
        ra, dec = whole.even_points(LATTICE)
        completeness = {each: fields[each].completeness(ra, dec) for each in (own, *others)}
        is_left = ~np.any([completeness[each] > 0 for each in others if each < own], axis=0)
        is_left = np.broadcast_to(is_left, len(ra)).copy()
        while is_left.any():
            point = is_left.argmax()
            covering = [each for each in sorted(completeness) if completeness[each][point] > 0]
            if len(covering) > MOST_OVERLAPPING:
                raise PhistarError(f"fields: over {MOST_OVERLAPPING} of them cover the same sky")
            same = np.all(
                [(completeness[each] > 0) == (each in covering) for each in others], axis=0
            )
            is_left &= ~same
            per_point = whole.effective_area / completeness[own].sum()
            areas.append({each: per_point * completeness[each][same].sum() for each in covering})
            sector = Sector(
                area=whole.area * float(same.mean()),
                effective_area=areas[-1][own],
                maps=whole.maps,
                whole=whole,
                inside=tuple(fields[each] for each in others if each in covering),
                outside=tuple(fields[each] for each in others if each not in covering),
            )
            sectors.append(sector)
    footprint = JoinedFootprint(
        area=sum(each.area for each in sectors),
        effective_area=sum(each.effective_area for each in sectors),
        sectors=tuple(sectors),
    )
    return Sectors(footprint, areas)


def label_regions(
    sectors: Sequence[Footprint],
    count: int,
    sector: Integers,
    ra: Floats,
    dec: Floats,
    row: Integers,
) -> Integers:
    """The region of each galaxy in its `sector`, by `ra` and `dec` (deg), or else by its `row`."""
    labels = np.empty(len(ra), dtype=np.intp)
    for place, footprint in enumerate(sectors):
        here = sector == place if len(sectors) > 1 else slice(None)
        if isinstance(footprint, BareArea):
            dealt = np.random.default_rng(0).integers(0, count, (int(row.max(initial=0)) + 1,))
            labels[here] = dealt[row[here]]
        else:
            labels[here] = footprint.regions(count).label(ra[here], dec[here])
    return labels


def is_placed(footprint: Footprint) -> bool:
    """Whether `footprint` has a known place on the sky, and not only an area."""
    is_traced = isinstance(footprint, PointFootprint) and not footprint.are_randoms
    return not (is_traced or isinstance(footprint, BareArea))


def _meet(first: Footprint, second: Footprint) -> bool:
    return bool(second.contains(*first.even_points(1 << 14)).any())
