"""The survey file's `angular_clustering` block. Angles are in degrees."""

from collections.abc import Iterator

from pydantic import Field

from phistar.settings.base import Ignored, Settings
from phistar.settings.clustering import (
    ErrorMethod,
    EstimatorName,
    LogarithmicBins,
    RandomCatalogue,
    RandomsChoice,
)


class AngularBins(LogarithmicBins):
    """`angular_clustering.theta`: logarithmic bins of the angle, `min` to `max` in degrees."""

    min: float = Field(0.01, ge=1e-5, le=180)
    max: float = Field(1.0, ge=1e-5, le=180)


class AngularSettings(Settings):
    """`analyses.angular_clustering`: the angular correlation function w(θ)."""

    theta: AngularBins = AngularBins()
    randoms: RandomsChoice = 10.0
    split_randoms: bool = True
    regions: int = Field(48, ge=8, le=1000)
    estimator: EstimatorName = "landy_szalay"
    errors: ErrorMethod = "jackknife"

    def _ignored(self) -> Iterator[Ignored]:
        if isinstance(self.randoms, RandomCatalogue):
            yield from self.randoms.ignoring(["redshift"], "on angles", "randoms.")
