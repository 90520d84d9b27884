"""The keys of a survey file that decide its sample."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag, ValidationError

from phistar.settings.base import File, Ignored, Name, Settings, first_fault, values_in
from phistar.settings.checks import Check
from phistar.settings.corrections import CompletenessSettings, KCorrection, UnstatedK
from phistar.settings.cosmology import LIGHT_SPEED, Cosmology
from phistar.settings.limits import Limits, OtherBand
from phistar.settings.measurements import (
    LOWEST_REDSHIFT,
    Band,
    Column,
    Columns,
    EvolutionSettings,
    Quantity,
)
from phistar.settings.sky import FootprintSettings
from phistar.settings.units import FluxValue

MOST_FIELDS, MOST_BANDS = 50, 20
MEASURES = ("magnitude", "flux", "absolute_magnitude")
NO_K_CORRECTION, UNSTATED_K = KCorrection(polynomial=[0.0]), UnstatedK(polynomial=[0.0])
ARCHIVE_FILES = {
    "hrs": ("cortese", "ciesla", "saga"),
    "gama": ("tiling", "distances", "sersic", "extinction", "k_corrections", "stars"),
    "iifscz": ("catalogue",),
    "iras_2mrs": ("psc", "twomrs"),
}
RedshiftFrame = Literal["heliocentric", "local_group", "cmb"]


class Archive(Settings):
    """`catalogue` as an archive's own tables, which the rule named `archive` assembles."""

    archive: Literal["hrs", "gama", "iifscz", "iras_2mrs"]
    files: dict[str, File] = {}

    def _ignored(self) -> Iterator[Ignored]:
        known = ARCHIVE_FILES[self.archive]
        for name in self.files.keys() - known:
            yield Ignored(f"files.{name}", f"in an archive that reads only {', '.join(known)}")


def _kind_of_source(source: Any) -> str:
    return "(archive)" if isinstance(source, dict | Archive) else "(file)"


CatalogueSource = Annotated[
    Annotated[File, Tag("(file)")] | Annotated[Archive, Tag("(archive)")],
    Discriminator(_kind_of_source),
]


class FieldSettings(Settings):
    """An entry of `fields`: the survey's keys that differ in it.

    `columns` and `limits` merge with the survey's key by key, and the others replace its own.
    """

    catalogue: File | None = None
    table: str | None = None
    columns: Columns | None = None
    null_values: list[float] | None = None
    cuts: list[str] | None = Field(None, max_length=100)
    limits: Limits | None = None
    other_limits: list[OtherBand] | None = Field(None, max_length=MOST_BANDS)
    quantity: Quantity | None = None
    reliable_redshift: str | None = None
    redshift_frame: RedshiftFrame | None = None
    footprint: FootprintSettings | None = None
    k_correction: KCorrection | None = None
    completeness: CompletenessSettings | None = None
    skip_checks: list[Check] | None = None


def _merged(common: Columns | Limits, own: Columns | Limits) -> dict[str, Any]:
    """A field's `own` keys over the survey's. Positions in one frame replace those in the other."""
    stated = {key: value for key, value in own if value is not None}
    for pair, other in permutations([("ra", "dec"), ("glon", "glat")]):
        if stated.keys() & pair:
            stated = dict.fromkeys(other) | stated
    return dict(common) | stated


class SampleSettings(Settings):
    """The top-level keys that turn a catalogue into a sample. Without `limits`, few apply."""

    table: str | None = None
    """Which of the catalogue file's tables to read: a name, or a place counted from 1."""
    cosmology: Cosmology = Cosmology()
    band: Band = Band()
    columns: Columns = Columns()
    null_values: list[float] = []
    cuts: list[str] = Field([], max_length=100)
    limits: Limits | None = None
    other_limits: list[OtherBand] = Field([], max_length=MOST_BANDS)
    fields: dict[Name, FieldSettings] = Field({}, max_length=MOST_FIELDS)
    quantity: Quantity | None = None
    reliable_redshift: str | None = None
    """A condition; a target that fails it counts as having no redshift."""
    redshift_frame: RedshiftFrame = "heliocentric"
    footprint: FootprintSettings | None = None
    k_correction: KCorrection = UNSTATED_K
    completeness: CompletenessSettings = CompletenessSettings()
    evolution: EvolutionSettings = EvolutionSettings()
    skip_checks: list[Check] = []

    @property
    def has_limits(self) -> bool:
        """Whether the survey states a selection, and so has a `Sample` and volumes."""
        return self.limits is not None or bool(self.fields)

    @property
    def has_positions(self) -> bool:
        """Whether every field's catalogue gives positions on the sky."""
        return all(part.columns.given("ra", "glon") for part in self.parts.values())

    @property
    def has_k_correction(self) -> bool:
        """Whether `k_correction` is neither absent nor `none`."""
        return self.k_correction not in (NO_K_CORRECTION, UNSTATED_K)

    @property
    def parts(self) -> dict[str, SampleSettings]:
        """Each field's whole settings, by its name. A survey without fields is one, named ""."""
        return {name: self._in_field(name) for name in self.fields} or {"": self}

    @property
    def skipped_anywhere(self) -> list[Check]:
        """The checks that any field skips, which a part of the sample then skips too."""
        return sorted({check for part in self.parts.values() for check in part.skip_checks})

    @property
    def id_column(self) -> str | None:
        """The column that names the galaxies in tables, if all fields have the same."""
        first, *others = {part.columns.id for part in self.parts.values()}
        return None if others else first

    @property
    def expressions(self) -> list[str]:
        """Every column, condition and expression that selecting the sample may use."""
        blocks = {"columns", "cuts", "limits", "other_limits", "quantity", "reliable_redshift"}
        blocks |= {"k_correction", "completeness", "fields"}
        not_columns = {"unit", "band", "blue_band", "counts", "label", "detection", "footprint"}
        not_columns |= {"table", "redshift_frame", "skip_checks"}
        return list(values_in(self.model_dump(include=blocks), str, skipped=not_columns))

    @property
    def redshift_range(self) -> tuple[float, float]:
        """The limits in redshift of one field. A distance D stands at z = H₀ D / c."""
        assert self.limits is not None
        near, far = self.limits.redshift or self.limits.distance or (0, 0)
        scale = self.cosmology.H0 / LIGHT_SPEED if self.limits.distance else 1.0
        return max(near * scale, LOWEST_REDSHIFT), far * scale

    @property
    def measure(self) -> str:
        """The key of `columns` that holds the selection band of one field."""
        return self.columns.given(*MEASURES)[0]

    def ignoring(self, keys: Iterable[str], why: str, place: str = "") -> Iterator[Ignored]:
        """As for any block, but `k_correction: none` is true wherever none is applied."""
        keys = [key for key in keys if key != "k_correction" or self.has_k_correction]
        return super().ignoring(keys, why, place)

    def _in_field(self, name: str) -> SampleSettings:
        field = self.fields[name]
        keys = {key: getattr(self, key) for key in SampleSettings.model_fields}
        for key in field.given(*FieldSettings.model_fields.keys() - {"catalogue"}):
            own, common = getattr(field, key), keys[key]
            if key in ("columns", "limits") and common is not None:
                own = _merged(common, own)
            keys[key] = own
        if field.catalogue:
            keys["table"] = field.table
        try:
            return SampleSettings(**keys | {"fields": {}, "limits": keys["limits"] or Limits()})
        except ValidationError as error:
            raise ValueError(f"fields.{name}: {first_fault(error)}") from None

    def _check(self) -> None:
        if self.fields:
            self._check_fields()
        elif self.limits is not None:
            self._check_position(self.limits)
            self._check_brightness(self.limits)
        elif self.other_limits or self.quantity or self.completeness.detection:
            raise ValueError("quantity, other_limits and detection need the survey's `limits`")

    def _check_fields(self) -> None:
        kinds = {
            "selected by magnitude, by flux or by absolute magnitude": lambda part: part.measure,
            "given in redshift, or in distance": lambda part: not part.columns.distance,
            "with a quantity, or without": lambda part: not part.quantity,
        }
        for what, kind in kinds.items():
            if len(set(map(kind, self.parts.values()))) > 1:
                raise ValueError(f"fields: they must all be {what}")
        quantities = [part.quantity for part in self.parts.values() if part.quantity]
        for key in ("label", "evolves", "complete"):
            if len({getattr(each, key) for each in quantities}) > 1:
                raise ValueError(f"fields: they make one sample, so give all one quantity.{key}")

    def _check_position(self, limits: Limits) -> None:
        columns = self.columns
        depth, other = ("distance", "redshift") if limits.distance else ("redshift", "distance")
        if not limits.given(depth):
            raise ValueError("limits.redshift is required, or else limits.distance")
        if columns.given(other):
            raise ValueError(f"columns.{other} does not go with limits.{depth}")
        if self.footprint is None:
            raise ValueError("footprint is required: boxes, circles, a map, or an area")
        if limits.distance and self.redshift_frame != "heliocentric":
            raise ValueError("redshift_frame has no effect on distances")
        position = ("glon", "glat") if columns.given("glon", "glat") else ("ra", "dec")
        is_bare_area = self.footprint.area and not self.footprint.randoms
        uses_sky = self.redshift_frame != "heliocentric" or self.completeness.sky_nside
        is_placed = columns.given(*position) or uses_sky or not is_bare_area
        for key in (*(position if is_placed else ()), depth):
            if getattr(columns, key) is None:
                raise ValueError(f"columns.{key} is required")

    def _check_brightness(self, limits: Limits) -> None:
        columns, detection = self.columns, self.completeness.detection
        mapped = detection.measure if detection else None
        stated = [*limits.given(*MEASURES), *filter(None, [mapped])]
        apparent = [key for key in stated if key != "absolute_magnitude"]
        measure = next(iter(apparent or columns.given(*MEASURES) or stated), "magnitude")
        if getattr(columns, measure) is None:
            raise ValueError(f"columns.{measure} is required")
        errors = {"magnitude_error" if measure == "flux" else "flux_error"}
        for key in columns.given(*sorted({*MEASURES, *errors} - {measure})):
            raise ValueError(f"columns.{key} does not go with limits.{measure}")
        if others := set(stated) - {measure, "flux" if measure == "flux" else "absolute_magnitude"}:
            raise ValueError(
                f"a limit or a map in {min(others)} does not go with columns.{measure}"
            )
        faint = [(limits.flux or [None])[0], (limits.magnitude or [None])[-1]]
        faint.append((limits.absolute_magnitude or [None])[-1])
        if all(each is None for each in faint) and not (mapped or self.other_limits):
            raise ValueError(
                f"limits.{measure} needs a faint limit, or give completeness.detection"
            )
        if measure == "absolute_magnitude" and self.has_k_correction:
            raise ValueError("absolute magnitudes are K-corrected already: leave out k_correction")
        if self.band.luminosity_unit and measure != "flux":
            raise ValueError("band.luminosity_unit is for a survey selected by flux")
        is_density = isinstance(faint[0], FluxValue) and faint[0].unit == "Jy"
        if is_density and not (self.band.wavelength or self.band.luminosity_unit or self.quantity):
            raise ValueError("band.wavelength is required with flux limits")


class PopulationChoice(Settings):
    """The keys of a population that decide its sample: which galaxies, and what is measured.

    It takes the rows that meet `where`. It measures a `quantity`, or the luminosity from another
    `magnitude` or `flux`, in a `band` with its `k_correction`. The survey's selection is unchanged.
    """

    where: str | None = None
    quantity: Quantity | None = None
    magnitude: str | None = None
    magnitude_error: str | None = None
    flux: Column | None = None
    flux_error: Column | None = None
    band: Band | None = None
    k_correction: KCorrection | None = None
    volume_fraction: float | None = Field(None, gt=0, le=1)
    """The part of the survey's volume that the population fills, such as that of voids."""

    def _check(self) -> None:
        if len(measured := self.given("quantity", "magnitude", "flux")) > 1:
            raise ValueError(f"give one of {' and '.join(measured)}")
        for key in ("magnitude", "flux"):
            if self.given(f"{key}_error") and not self.given(key):
                raise ValueError(f"{key}_error needs {key}")
        if self.quantity and self.band:
            raise ValueError("a quantity is named by its `label`, and takes no `band`")
        if self.k_correction and not self.given("magnitude", "flux"):
            raise ValueError("k_correction needs the population's own magnitude or flux")
        if self.k_correction and self.k_correction.sed_fit:
            raise ValueError("to use the survey's sed_fit, name its filter under `band` instead")

    def _ignored(self) -> Iterator[Ignored]:
        if self.band and not self.flux:
            yield from self.band.ignoring(["luminosity_unit"], "without a `flux`", "band.")
