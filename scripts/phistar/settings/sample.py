"""The keys of a survey file that decide its sample."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from phistar.settings.base import File, Settings, values_in
from phistar.settings.checks import Check
from phistar.settings.corrections import CompletenessSettings, KCorrection
from phistar.settings.cosmology import Cosmology
from phistar.settings.measurements import Band, Columns, EvolutionSettings, Limits
from phistar.settings.sky import FootprintSettings


class Archive(Settings):
    """`catalogue` as an archive's own tables, which the rule named `archive` assembles."""

    archive: Literal["hrs", "gama", "iifscz", "iras_2mrs"]
    files: dict[str, File] = {}


def _kind_of_source(source: Any) -> str:
    return "(archive)" if isinstance(source, dict | Archive) else "(file)"


CatalogueSource = Annotated[
    Annotated[File, Tag("(file)")] | Annotated[Archive, Tag("(archive)")],
    Discriminator(_kind_of_source),
]


class SampleSettings(Settings):
    """The top-level keys that turn a catalogue into a sample. Without `limits`, only cuts apply."""

    table: str | None = None
    """Which of the catalogue file's tables to read: a name, or a place counted from 1."""
    cosmology: Cosmology = Cosmology()
    band: Band = Band()
    columns: Columns = Columns()
    null_values: list[float] = []
    cuts: list[str] = Field([], max_length=100)
    limits: Limits | None = None
    reliable_redshift: str | None = None
    """A condition; a target that fails it counts as having no redshift."""
    redshift_frame: Literal["heliocentric", "local_group", "cmb"] = "heliocentric"
    footprint: FootprintSettings | None = None
    k_correction: KCorrection = KCorrection(polynomial=[0.0])
    completeness: CompletenessSettings = CompletenessSettings()
    evolution: EvolutionSettings = EvolutionSettings()
    skip_checks: list[Check] = []

    @property
    def expressions(self) -> list[str]:
        """Every column, condition and expression that selecting the sample may use."""
        blocks = {"columns", "cuts", "reliable_redshift", "k_correction", "completeness"}
        not_columns = {"unit", "band", "blue_band", "counts"}
        return list(values_in(self.model_dump(include=blocks), str, skipped=not_columns))

    def _check(self) -> None:
        if self.limits is None:
            return
        brightness = "flux" if self.limits.flux else "magnitude"
        position = ("glon", "glat") if self.columns.given("glon", "glat") else ("ra", "dec")
        for key in (*position, "redshift", brightness):
            if getattr(self.columns, key) is None:
                raise ValueError(f"columns.{key} is required")
        other = "magnitude" if self.limits.flux else "flux"
        for key in self.columns.given(other, f"{other}_error"):
            raise ValueError(f"columns.{key} does not go with limits.{brightness}")
        if self.limits.flux and self.band.wavelength is None:
            raise ValueError("band.wavelength is required with flux limits")
        if self.footprint is None:
            raise ValueError("footprint is required: boxes, a healpix map, or an area")
