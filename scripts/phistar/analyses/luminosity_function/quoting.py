"""A fit's parameters and integrated density, as results give them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.binned import require_in_measure
from phistar.luminosity.goodness import Goodness
from phistar.luminosity.parametric import ParametricFit
from phistar.models.base import Model
from phistar.results import Measurement
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import Scale
from phistar.survey.selection import Selection

CRITICAL_DENSITY = 2.775366e7  # M☉ Mpc⁻³ for H₀ = 1 km/s/Mpc
PIECES = 8


@dataclass(frozen=True, eq=False)
class Quoting:
    """How fits are quoted under a `selection`.

    Every density is integrated over one `span` of `log_luminosity`. For magnitudes,
    log₁₀(ρ_L / L☉ Mpc⁻³) needs the Sun's absolute `solar_magnitude`; without it, the density is the
    absolute magnitude of 1 Mpc³.
    """

    selection: Selection
    span: tuple[float, float]
    solar_magnitude: float | None

    @classmethod
    def of(cls, selection: Selection, settings: LuminosityFunctionSettings, edges: Floats) -> Self:
        """For the `density_range` of the `settings`, or else across the bin `edges`."""
        ends = selection.scale.edges(settings.density_range, 1) if settings.density_range else edges
        require_in_measure(ends, edges)
        return cls(selection, (ends[0], ends[-1]), settings.solar_magnitude)

    @property
    def notes(self) -> dict[str, object]:
        """The range of the integrated density, for a table's header."""
        return {"density_range": np.sort(self.selection.scale.to_user(np.array(self.span)))}

    def density(self, log_density: float) -> dict[str, float]:
        """The integrated density by its names in the summary, from log₁₀ ∫ 10^x φ dx.

        A mass also gets Ω, its density over the critical one.
        """
        scale = self.selection.scale
        if scale.is_magnitude and self.solar_magnitude is None:
            return {"magnitude_density": -2.5 * log_density}
        if scale.name != "log_x":
            to_suns = 0.4 * scale.is_magnitude * (self.solar_magnitude or 0)
            return {"log_luminosity_density": log_density + to_suns}
        if not scale.solar_masses:
            return {"log_x_density": log_density}
        critical = CRITICAL_DENSITY * self.selection.distances.H0**2
        omega = 10**log_density * scale.solar_masses / critical
        return {"log_x_density": log_density, "Omega": omega}

    def integrated(self, model: Model) -> dict[str, float]:
        """The `density` of a `model`."""
        edges = np.linspace(*self.span, PIECES + 1)
        return self.density(float(np.log10(model.integral(edges[:-1], edges[1:], power=1).sum())))

    def values(self, model: Model) -> dict[str, float]:
        """A `model`'s parameters as papers quote them, and its integrated density."""
        return model.quoted(self.selection.scale.knee) | self.integrated(model)

    def measured(self, fit: ParametricFit | FitError) -> tuple[dict[str, Measurement], Estimate]:
        """The `values` of a `fit` as leaves of the summary, and with their errors by source."""
        if isinstance(fit, FitError):
            return {"failure": Measurement(str(fit))}, Estimate(np.empty(0))
        estimate = fit.through(lambda model: list(self.values(model).values()))
        scale = self.selection.scale
        return as_measurements(self.values(fit.model), estimate, scale, fit.model), estimate


def parameter_units(scale: Scale, model: Model | None = None) -> dict[str, str]:
    """The unit of each quoted value that has one, in astropy's spelling."""
    integrals = "log_luminosity_density", "log_x_density"
    return {
        **dict.fromkeys(integrals, f"dex({scale.integrated_unit})"),
        "psi": "Mpc-3",
        "magnitude_density": "mag",
        **(model.units(scale.knee, scale.unit) if model else {}),
    }


def as_measurements(
    names: Iterable[str], estimate: Estimate, scale: Scale | None = None, model: Model | None = None
) -> dict[str, Measurement]:
    """The values of `estimate` as leaves of summary.json, under their `names` and with units."""
    units = parameter_units(scale or Scale(), model)
    return {
        name: estimate.measurement(index, units.get(name) or None)
        for index, name in enumerate(names)
    }


def goodness_summary(goodness: Goodness) -> dict[str, Measurement]:
    """χ², its degrees of freedom and its p-value, as leaves of summary.json."""
    return {name: Measurement(value) for name, value in goodness._asdict().items()}
