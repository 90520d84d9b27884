"""The survey file's `footprint` block."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from phistar.settings.base import File, Range, Settings
from phistar.settings.measurements import Column
from phistar.settings.units import SquareDegrees

Frame = Literal["icrs", "galactic", "ecliptic", "ecliptic_b1950"]


def _on_sphere(latitudes: tuple[float, float]) -> tuple[float, float]:
    if latitudes[0] < -90 or latitudes[1] > 90:
        raise ValueError(f"latitudes lie in -90 to 90 degrees, not {list(latitudes)}")
    return latitudes


def _with_width(longitudes: tuple[float, float]) -> tuple[float, float]:
    if longitudes[0] == longitudes[1] or min(longitudes) < -360 or max(longitudes) > 360:
        raise ValueError(f"give two different longitudes within ±360°, not {list(longitudes)}")
    return longitudes


Longitudes = Annotated[tuple[float, float], AfterValidator(_with_width)]
Latitudes = Annotated[Range, AfterValidator(_on_sphere)]


class Box(Settings):
    """An entry of `footprint.boxes` or `holes`, with bounds in degrees.

    They are (ra, dec), Galactic (glon, glat), or (lon, lat) in a named frame. Longitude runs
    eastward from the first bound, and may wrap. A bound left out is the full range.
    """

    ra: Longitudes | None = None
    dec: Latitudes | None = None
    glon: Longitudes | None = None
    glat: Latitudes | None = None
    lon: Longitudes | None = None
    lat: Latitudes | None = None
    frame: Frame | None = None

    def _check(self) -> None:
        systems = [self.given("ra", "dec"), self.given("glon", "glat"), self.given("lon", "lat")]
        if sum(map(bool, systems)) != 1 or bool(systems[2]) != bool(self.frame):
            raise ValueError("a box has ra and dec, or glon and glat, or lon, lat and frame")

    @property
    def coordinates(self) -> Frame:
        """The frame of the bounds, whether it is named or implied by their keys."""
        return self.frame or ("icrs" if self.given("ra", "dec") else "galactic")

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The west, east, south and north bounds, in degrees."""
        return (
            *(self.ra or self.glon or self.lon or (0, 360)),
            *(self.dec or self.glat or self.lat or (-90, 90)),
        )


class Circle(Settings):
    """An entry of `footprint.circles`: its centre and radius, in degrees."""

    ra: float = Field(ge=-360, le=360)
    dec: float = Field(ge=-90, le=90)
    radius: float = Field(gt=0, le=180)


class SkyFile(Settings):
    """An entry of `footprint.hole_files`: a file, and its coordinate frame."""

    file: File
    frame: Frame


class MapFile(Settings):
    """`footprint.healpix` or `moc`: a file, and its coordinate frame unless the file states it."""

    file: File
    frame: Frame | None = None

    shorthand = "file"


class Randoms(Settings):
    """`footprint.randoms`: a table of random positions, in degrees unless a unit is stated."""

    file: File
    ra: Column = Column(name="RA")
    dec: Column = Column(name="DEC")


class FootprintSettings(Settings):
    """`footprint`: boxes, circles, holes and maps; or an `area` and any randoms.

    Boxes and circles add up, and the `moc` and the `healpix` map each narrow them.
    `area` has a unit, as in `120 deg2`.
    """

    boxes: list[Box] = Field([], max_length=2000)
    circles: list[Circle] = Field([], max_length=20_000)
    holes: list[Box] = Field([], max_length=2000)
    hole_files: list[SkyFile] = []
    healpix: MapFile | None = None
    moc: MapFile | None = None
    randoms: Randoms | None = None
    area: SquareDegrees | None = None

    def _check(self) -> None:
        drawn = any((self.boxes, self.circles, self.holes, self.hole_files, self.healpix, self.moc))
        if drawn == (self.area is not None) or (self.randoms and drawn):
            raise ValueError(
                "give boxes, circles, holes, healpix or moc; or else an area, with any randoms"
            )
        if len({box.coordinates for box in self.boxes}) > 1:
            raise ValueError("the boxes share one frame; holes may be in others")
