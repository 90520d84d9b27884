"""The survey file's `k_correction` and `completeness` blocks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from phistar.settings.base import File, Ignored, Settings
from phistar.settings.measurements import Column


class Template(Settings):
    """`k_correction.template`: two-column files of wavelength in Å, then F_λ or the response."""

    spectrum: File
    response: File
    counts: Literal["photons", "energy"] = "photons"
    """What the response is to: each photon, as in most published curves, or each unit of energy."""


class ColourTables(Settings):
    """`k_correction.colour_tables`: files of K(z) by rest-frame colour (Smith et al. 2017).

    Colours are columns or expressions in mag, such as `G - R`.
    """

    band: File
    rest_colour: str | None = None
    observed_colour: str | None = None
    blue_band: File | None = None
    """The tables for the bluer band of the observed colour."""

    def _check(self) -> None:
        given = self.given("rest_colour", "observed_colour", "blue_band")
        if given not in (["rest_colour"], ["observed_colour", "blue_band"]):
            raise ValueError("give rest_colour, or else observed_colour and blue_band")


class Photometry(Settings):
    """An entry of `sed_fit.photometry`: an AB magnitude and its error, in mag.

    Each is a column, a number or an expression.
    """

    magnitude: str
    error: str


class SedFit(Settings):
    """`k_correction.sed_fit`: a fit of kcorrect's templates to each galaxy's photometry.

    The keys of `photometry`, `band` and `blue_band` are kcorrect's filter names.
    """

    photometry: dict[str, Photometry] = Field(min_length=3, max_length=50)
    band: str
    blue_band: str | None = None
    """With it, rows get the column `rest_colour`: this band less `band`."""

    def _check(self) -> None:
        for name in {self.band, self.blue_band or self.band} - set(self.photometry):
            raise ValueError(f"the band {name!r} is not among those under photometry")


class KByType(Settings):
    """`k_correction.by_type`: a polynomial, index or template for each value of `column`."""

    column: str
    types: dict[str, KCorrection] = Field(min_length=1, max_length=32)


class KCorrection(Settings):
    """`k_correction`: `none`, or one form of K(z) in mag, with M = m − DM − K.

    Polynomials ascend in powers of z − `pivot`. `spectral_index` is a in S_ν ∝ ν^a.
    """

    polynomial: Annotated[list[float], Field(min_length=1, max_length=12)] | None = None
    polynomial_columns: Annotated[list[str], Field(min_length=1, max_length=12)] | None = None
    pivot: float = 0.0
    spectral_index: float | None = None
    template: Template | None = None
    colour_tables: ColourTables | None = None
    by_type: KByType | None = None
    sed_fit: SedFit | None = None
    poor_fit: str | None = None
    """A condition. Galaxies that meet it, or have no K(z), take the mean K(z) of the others."""

    @model_validator(mode="before")
    @classmethod
    def _from_none(cls, block: Any) -> Any:
        return {"polynomial": [0.0]} if str(block).casefold() == "none" else block

    def _check(self) -> None:
        forms = [name for name in type(self).model_fields if name not in ("pivot", "poor_fit")]
        if len(self.given(*forms)) != 1:
            raise ValueError(f"write `none`, or give exactly one of {', '.join(forms)}")
        if self.pivot and not self.given("polynomial", "polynomial_columns", "sed_fit"):
            raise ValueError("pivot goes beside a polynomial or sed_fit, and moves no other form")

    def _ignored(self) -> Iterator[Ignored]:
        if self.given("polynomial", "spectral_index", "template"):
            yield from self.ignoring(["poor_fit"], "when the galaxies share one K(z)")


class UnstatedK(KCorrection):
    """What an absent `k_correction` stands for. It acts as `none`, which a user has to write."""


class CompletenessTable(Settings):
    """`completeness.imaging`: a fraction, interpolated linearly between `values` of `column`."""

    column: str
    values: list[float] = Field(min_length=2)
    completeness: list[Annotated[float, Field(gt=0, le=1)]]

    def _check(self) -> None:
        if len(self.values) != len(self.completeness):
            raise ValueError("values and completeness differ in length")
        if any(low >= high for low, high in pairwise(self.values)):
            raise ValueError("values must ascend")


class RedshiftSuccess(Settings):
    """`completeness.redshift_success`: the fraction with a redshift, [1 + exp(a (m − b))]^−c.

    m is `column`; it and `b` are in mag, `a` per mag. Without a, b and c, they are fitted to the
    targets. The form is Eq. 1 of Loveday et al. (2015).
    """

    column: str
    a: float | None = None
    b: float | None = None
    c: float | None = Field(None, gt=0)

    def _check(self) -> None:
        if len(self.given("a", "b", "c")) in (1, 2):
            raise ValueError("give all of a, b and c, or none to have them fitted")

    @property
    def parameters(self) -> list[float]:
        """a (per mag), b (mag) and c; empty if they are to be fitted."""
        return [value for value in (self.a, self.b, self.c) if value is not None]


class DetectionTable(Settings):
    """`completeness.detection`: a file of the `probability` of detection, and its columns.

    It is against `redshift`, or one measure of brightness, or both: linear between rows, and zero
    outside them.
    """

    file: File
    probability: str
    redshift: str | None = None
    magnitude: str | None = None
    absolute_magnitude: str | None = None
    flux: Column | None = None
    """By default in the file's own unit, or else in that of the survey's fluxes."""

    def _check(self) -> None:
        axes = self.given("magnitude", "absolute_magnitude", "flux")
        if len(axes) > 1 or not (axes or self.redshift):
            raise ValueError(
                "give redshift, or one of magnitude, absolute_magnitude and flux, or both"
            )

    @property
    def measure(self) -> str | None:
        """The key of the table's axis of brightness, if it has one."""
        return next(iter(self.given("magnitude", "absolute_magnitude", "flux")), None)


class CompletenessSettings(Settings):
    """`completeness`: losses in detection, imaging and redshifts.

    `detection` enters the volumes. Weights are the inverse of the others, up to `cap`.
    """

    detection: DetectionTable | None = None
    imaging: CompletenessTable | None = None
    redshift_success: RedshiftSuccess | None = None
    flux_bins: int | None = Field(None, ge=1, le=1000)
    """Measure the fraction of targets with a redshift in this many bins of flux."""
    sky_nside: int | None = Field(None, ge=1, le=1024)
    """Measure how that fraction varies over the sky, in HEALPix pixels of this nside."""
    cap: float | None = Field(None, ge=1)

    def _check(self) -> None:
        if len(self.given("redshift_success", "flux_bins")) > 1:
            raise ValueError("redshift_success and flux_bins would correct the same loss twice")
        if self.sky_nside and self.sky_nside.bit_count() != 1:
            raise ValueError("sky_nside must be a power of two")

    @property
    def is_measured(self) -> bool:
        """Whether a correction comes from the targets that have no redshift."""
        is_fitted = self.redshift_success and not self.redshift_success.parameters
        return bool(is_fitted or self.flux_bins or self.sky_nside)
