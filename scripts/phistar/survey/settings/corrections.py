"""The survey file's `k_correction` and `completeness` blocks."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from phistar.survey.settings.base import File, Settings


class Template(Settings):
    """Two-column files: wavelength in Å, then F_λ or the band's response."""

    spectrum: File
    response: File


class ColourTables(Settings):
    """K(z) by rest-frame colour, for the survey's band and the bluer band of that colour."""

    band: File
    blue_band: File
    observed_colour: str
    """An expression over columns, such as `G - R`."""


class KByType(Settings):
    column: str
    types: dict[str, "KCorrection"] = Field(min_length=1, max_length=32)


class KCorrection(Settings):
    """One form of K(z), in magnitudes. Polynomials ascend in powers of z − pivot."""

    polynomial: Annotated[list[float], Field(min_length=1, max_length=12)] | None = None
    polynomial_columns: Annotated[list[str], Field(min_length=1, max_length=12)] | None = None
    pivot: float = 0.0
    spectral_index: float | None = None
    template: Template | None = None
    colour_tables: ColourTables | None = None
    by_type: KByType | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_none(cls, block: Any) -> Any:
        return {"polynomial": [0.0]} if str(block).casefold() == "none" else block

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        forms = [name for name in type(self).model_fields if name != "pivot"]
        if len(self.given(*forms)) != 1:
            raise ValueError(f"write `none`, or give exactly one of {', '.join(forms)}")
        return self


class CompletenessTable(Settings):
    """Completeness, linear in a column between the given values."""

    column: str
    values: list[float] = Field(min_length=2)
    completeness: list[Annotated[float, Field(gt=0, le=1)]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.values) != len(self.completeness):
            raise ValueError("values and completeness differ in length")
        if any(low >= high for low, high in pairwise(self.values)):
            raise ValueError("values must ascend")
        return self


class RedshiftSuccess(Settings):
    """The share of targets with a redshift, [1 + exp(a (column − b))]^−c."""

    column: str
    a: float
    b: float
    c: float = Field(gt=0)


class CompletenessSettings(Settings):
    imaging: CompletenessTable | None = None
    redshift_success: RedshiftSuccess | None = None
    flux_bins: int | None = Field(None, ge=1, le=1000)
    """Measure the share of targets with a redshift in this many bins of flux."""
    sky_nside: int | None = Field(None, ge=1, le=1024)
    """Measure how that share varies over the sky, in HEALPix pixels of this nside."""
    cap: float | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.given("redshift_success", "flux_bins")) > 1:
            raise ValueError("redshift_success and flux_bins would correct the same loss twice")
        if self.sky_nside and self.sky_nside.bit_count() != 1:
            raise ValueError("sky_nside must be a power of two")
        return self
