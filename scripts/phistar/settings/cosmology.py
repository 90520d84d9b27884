"""The survey file's `cosmology`: any of astropy's FLRW models, by name or by parameters."""

from functools import cache
from typing import Annotated, Any

from pydantic import Field, model_validator

from phistar.errors import require_known
from phistar.settings.base import Settings

LIGHT_SPEED = 299792.458  # km/s
DARK_ENERGY_MODELS = {
    "LambdaCDM": set(),
    "wCDM": {"w0"},
    "w0waCDM": {"w0", "wa"},
    "w0wzCDM": {"w0", "wz"},
    "wpwaCDM": {"wp", "wa", "zp"},
}
"""astropy's classes, simplest first, with their parameters."""
NEEDS_FLAT_SPACE = "pair counts need flat space: leave Ode0 out of the cosmology for clustering"

_Bounded = Annotated[float, Field(ge=-10, le=10)]
_Mass = Annotated[float, Field(ge=0, le=10)]


class Cosmology(Settings):
    """`cosmology`: a name such as Planck18, or parameters under astropy's names.

    `H0` is in km/s/Mpc, `Tcmb0` in K and `m_nu` in eV. Space is flat unless `Ode0` is given.
    Without `Tcmb0` there is no radiation, and without an equation of state the dark energy is Λ.
    """

    H0: float = Field(100.0, ge=10, le=200)
    Om0: float = Field(0.3, gt=0, le=1)
    Ode0: _Bounded | None = None
    w0: _Bounded | None = None
    wa: _Bounded | None = None
    wz: _Bounded | None = None
    wp: _Bounded | None = None
    zp: _Bounded | None = None
    Tcmb0: float | None = Field(None, gt=0, le=10)
    Neff: float | None = Field(None, ge=0, le=10)
    m_nu: _Mass | tuple[_Mass, ...] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_astropy(cls, given: Any) -> Any:
        """A name such as Planck18, or an astropy object, stands for its parameters."""
        if not (isinstance(given, str) or hasattr(given, "parameters")):
            return given
        from astropy import cosmology  # slow to import, and most surveys give numbers

        if isinstance(given, str):
            require_known("cosmology", cosmology.available, given)
            given = getattr(cosmology, given)
        if type(given).__name__.removeprefix("Flat") not in DARK_ENERGY_MODELS:
            raise ValueError(f"{type(given).__name__} is not one of astropy's own models")
        unused = {"Ob0"} if given.Tcmb0.value else {"Ob0", "Tcmb0", "Neff", "m_nu"}
        kept = {name: value for name, value in given.parameters.items() if name not in unused}
        return {name: x.value.tolist() if hasattr(x, "unit") else x for name, x in kept.items()}

    def _check(self) -> None:
        if self.given("Neff", "m_nu") and not self.Tcmb0:
            raise ValueError("Neff and m_nu have no effect without Tcmb0")
        if self._model is None:
            raise ValueError("give the dark energy as w0, w0 and wa, w0 and wz, or wp, wa and zp")
        if isinstance(self.m_nu, tuple) and len(self.m_nu) != int(self.Neff or 3):
            raise ValueError(f"m_nu needs one mass, or {int(self.Neff or 3)}: one for each species")

    @property
    def _model(self) -> str | None:
        keys = set(self.given("w0", "wa", "wz", "wp", "zp"))
        return next((name for name, known in DARK_ENERGY_MODELS.items() if keys <= known), None)

    @property
    def is_flat(self) -> bool:
        """Whether `Ode0` is absent or |`Om0` + `Ode0` − 1| < 0.0005, which allows for radiation."""
        return self.Ode0 is None or abs(self.Om0 + self.Ode0 - 1) < 5e-4

    @property
    def beyond_flat_lambda(self) -> str | None:
        """The parameters other than H0 and Om0 as text, or None if there are none."""
        others = self.model_dump(mode="json", exclude={"H0", "Om0"}, exclude_none=True)
        return ", ".join(f"{name} = {value}" for name, value in others.items()) or None

    @cache  # noqa: B019 (astropy takes longer to make one than a mock takes to draw)
    def to_astropy(self) -> Any:
        """The astropy cosmology of the simplest class that has these parameters."""
        from astropy import cosmology

        model = getattr(cosmology, f"{'Flat' * (self.Ode0 is None)}{self._model}")
        return model(**self.model_dump(exclude_none=True))
