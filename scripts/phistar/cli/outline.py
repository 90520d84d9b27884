"""The footprint that a catalogue's galaxies trace, as boxes, circles and holes.

Each field gets the smallest box or circle around it, less any rectangles that are too large and
empty to be voids. The result is then compared with randoms, and doubted if it fits badly.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy

from phistar.arrays import Floats, Integers
from phistar.cli.outline_shapes import Bounds, EmptyBoxes, bounding_box, bounding_circle, box_shape
from phistar.settings.sky import FootprintSettings
from phistar.survey.footprint import Footprint, ShapeFootprint
from phistar.survey.frames import angles, convert, unit_vectors
from phistar.survey.masks import make_footprint
from phistar.survey.shapes import Circles, Positions, Shape

_KEYS = {"icrs": ("ra", "dec"), "galactic": ("glon", "glat")}
_MOST_GALAXIES = 50_000
_FEWEST_GALAXIES = 800
_FEWEST_IN_FIELD = 10
_FEWEST_PER_SHAPE = 150
_MOST_FIELDS = 200
_MOST_HOLES = 8
# Areas are counted in the galaxies that they would hold at the density of the sparser parts.
_VOID = 30
"""The largest empty area that chance and clustering leave."""
_MOST_UNFILLED = 0.025


@dataclass(frozen=True)
class Outline:
    """A drafted footprint.

    Attributes
    ----------
    keys
        The `footprint` block of a survey file.
    area
        Its area in sr.
    doubt
        Why that may be wrong by more than a few per cent, or "".
    """

    keys: dict[str, list[dict[str, Any]]]
    area: float
    doubt: str


@dataclass(frozen=True)
class _Plan:
    """Entries of the survey file's lists. Their `cost` is their area in sr, plus prices."""

    cost: float
    entries: list[tuple[str, dict[str, Any]]] = field(default_factory=list)


def trace_outline(ra: Floats, dec: Floats) -> Outline:
    """The footprint of the galaxies at `ra`, `dec` (deg), of which there is at least one."""
    rng = np.random.default_rng(0)
    directions = unit_vectors(
        *rng.permutation(np.unique(np.c_[ra, dec], axis=0))[:_MOST_GALAXIES].T
    )
    too_few = "too few galaxies to trace it"
    is_line = not (np.ptp(ra) and np.ptp(dec))
    if is_line or len(directions) < 2 * _FEWEST_IN_FIELD:
        keys = {"boxes": [_box_keys("icrs", bounding_box(ra, dec))]}
        return Outline(
            keys, _footprint(keys).area, "the positions span no area" if is_line else too_few
        )

    density = _sparse_density(directions)
    reach = min(np.sqrt(_VOID / (np.pi * density)), 1)
    label = _friends_of_friends(directions, reach)
    sizes = np.bincount(label)
    largest = np.argsort(-sizes)[:_MOST_FIELDS]
    fields = [directions[label == each] for each in largest if sizes[each] >= _FEWEST_IN_FIELD]
    fields = sorted(fields or [directions], key=lambda members: angles(members)[0].min())
    members = np.vstack(fields)

    best = _best_plan(fields, members, density)
    if len(fields) > 1 and best.cost > 1:
        # Over a steradian, what looks like separate fields may be one that the Milky Way crosses.
        best = min(best, _best_plan([members], members, density), key=lambda plan: plan.cost)
    keys = {
        key: listed
        for key in ("boxes", "circles", "holes")
        if (listed := [entry for kind, entry in best.entries if kind == key])
    }
    footprint = _footprint(keys)

    doubt = ""
    if len(directions) < max(_FEWEST_GALAXIES, _FEWEST_PER_SHAPE * len(best.entries)):
        doubt = too_few
    elif (outside := 1 - footprint.contains(*angles(directions)).mean()) > 0.01:
        doubt = f"{outside:.0%} of the galaxies are scattered outside it"
    else:
        randoms = unit_vectors(*footprint.draw(len(members), rng))
        unfilled = 1 - _area_spanned(members, reach) / (_area_spanned(randoms, reach) or np.inf)
        if unfilled > _MOST_UNFILLED:
            doubt = f"the galaxies leave about {unfilled:.0%} of it empty"
        elif len(keys.get("holes", ())) >= _MOST_HOLES:
            doubt = "boxes and circles suit its shape poorly"
    return Outline(keys, footprint.area, doubt)


def _footprint(keys: dict[str, Any]) -> Footprint:
    return make_footprint(FootprintSettings.model_validate(keys))


def _box_keys(frame: str, bounds: Bounds) -> dict[str, Any]:
    longitude, latitude = _KEYS[frame]
    across = {} if bounds[:2] == (0, 360) else {longitude: list(bounds[:2])}
    return across | {latitude: list(bounds[2:])}


def _sparse_density(directions: Floats) -> float:
    """Galaxies per sr around the loneliest tenth. Clustering lowers it, as it widens voids."""
    neighbours = 8
    distance = scipy.spatial.KDTree(directions).query(directions, [neighbours + 1])[0]
    return float(neighbours / (np.pi * np.quantile(distance, 0.9) ** 2))


def _friends_of_friends(directions: Floats, reach: float) -> Integers:
    """Number the groups of galaxies that are linked by steps shorter than `reach`, in radians."""
    # One galaxy stands for each small cube, so that a dense field has no more pairs than another.
    cubes = np.floor(directions / (reach / 4))
    _, chosen, cube = np.unique(cubes, axis=0, return_index=True, return_inverse=True)
    tree = scipy.spatial.KDTree(directions[chosen])
    links = tree.sparse_distance_matrix(tree, reach, output_type="coo_matrix")
    return np.asarray(scipy.sparse.csgraph.connected_components(links, directed=False)[1])[cube]


def _price(area: float, density: float) -> float:
    """The area that a further shape must save, in a field of `area`; both are in sr."""
    return max(_VOID / 2 / density, 0.002 * area)


def _best_plan(fields: list[Floats], galaxies: Floats, density: float) -> _Plan:
    """The best box or circle for each of the `fields`, with all the boxes in one frame."""
    placed = {frame: convert(*angles(galaxies), "icrs", frame) for frame in _KEYS}
    chosen: dict[str, list[_Plan]] = {frame: [] for frame in _KEYS}
    for members in fields:
        ra, dec, radius = bounding_circle(members)
        shape = Circles(*np.array([[ra], [dec], [radius]]))
        # The extra price tips a polar cap, or the whole sky, toward being written as a box.
        entry = "circles", {"ra": ra, "dec": dec, "radius": radius}
        circle = _carved(shape, _Plan(_price(shape.area, density), [entry]), {}, placed, density)
        for frame in _KEYS:
            bounds = bounding_box(*convert(*angles(members), "icrs", frame))
            start = _Plan(0, [("boxes", _box_keys(frame, bounds))])
            box = _carved(box_shape(frame, bounds), start, {frame: bounds}, placed, density)
            chosen[frame].append(min(box, circle, key=lambda plan: plan.cost))
    plans = [
        _Plan(sum(part.cost for part in parts), [each for part in parts for each in part.entries])
        for parts in chosen.values()
    ]
    return min(plans, key=lambda plan: plan.cost)


def _carved(
    shape: Shape,
    start: _Plan,
    extents: dict[str, Bounds],
    galaxies: dict[str, Positions],
    density: float,
) -> _Plan:
    """The plan `start`, for `shape`, with its empty rectangles cut out, the largest first.

    `extents` holds the shape's bounds where they are known, and `galaxies` all positions, by frame.
    """
    area, entries, price = shape.area, list(start.entries), _price(shape.area, density)
    count = int(np.clip(16 * density * area, 1 << 12, 1 << 16))
    ra, dec = ShapeFootprint(area=area, effective_area=area, cells=shape).even_points(count)
    extents = {frame: bounding_box(*convert(ra, dec, "icrs", frame)) for frame in _KEYS} | extents
    searches = [EmptyBoxes(each, extents[each], galaxies[each], shape, density) for each in _KEYS]

    def gain(hole: tuple[str, Bounds]) -> float:
        return np.count_nonzero(box_shape(*hole).contains(ra, dec)) * area / count

    for number in range(_MOST_HOLES):
        # The Milky Way is looked for in one place only, so that a smaller gap there is believed.
        hole = "galactic", searches[-1].band_on_equator()
        if number or gain(hole) < price:
            hole = max(((search.frame, search.largest()) for search in searches), key=gain)
            if gain(hole) < 2 * price:
                break
        for search in searches:
            search.remove(box_shape(*hole))
        is_left = ~box_shape(*hole).contains(ra, dec)
        ra, dec = ra[is_left], dec[is_left]
        entries.append(("holes", _box_keys(*hole)))
    return _Plan(start.cost + area * len(ra) / count + price * len(entries), entries)


def _area_spanned(directions: Floats, reach: float) -> float:
    """The area in sr of the Delaunay triangles that fit in a circle of radius `reach` radians."""
    # On a sphere those triangles are the faces of the convex hull, closed by points near the
    # centre that also keep it from being flat.
    points = np.vstack([directions, np.zeros(3), 0.01 * np.eye(3)])
    hull = scipy.spatial.ConvexHull(points)
    a, b, c = points[hull.simplices[-hull.equations[:, 3] > np.cos(reach)]].transpose(1, 0, 2)
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)
