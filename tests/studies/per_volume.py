"""Bias and coverage of ρ and of what follows from ψ per volume, on simulated surveys.

./run python -m tests.studies.per_volume [FIRST [STOP]], which count the cases from 0

Space is Euclidean and unclustered. Nothing here uses the library's formulas.
"""

import sys
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special
from tests.studies.recovery_table import recovery_table

from phistar.analyses.bivariate import estimate
from phistar.errors import PhistarError
from phistar.results import leaves
from phistar.survey import describe, select
from phistar.validation.recovery import measure_recovery

NEAR, FAR = 10.0, 60.0  # Mpc
VOLUME = np.radians(1) ** 2 * 4000 * (FAR**3 - NEAR**3) / 3
DEC_MAX = np.degrees(np.arcsin(np.radians(1) ** 2 * 4000 / (2 * np.pi)))
MEAN, SPREAD = np.array([9.2, 8.5]), np.array([0.6, 0.7])  # dex
X_RANGE = 8.5, 11.5
# The faintest x and y that their flux limits admit at NEAR.
FAINTEST = 8.3, 7.6
PER_VOLUME = "bivariate.pair.per_volume."


@dataclass(frozen=True)
class Field:
    """Galaxies whose log x and log y have a Gaussian copula, seen by one kind of survey."""

    selected_in: str = "x"
    """Any of x, y, and b: a third band, which follows x with a scatter of 0.2 dex."""
    rho: float = 0.8
    count: int = 6000
    is_weighted: bool = False
    """Whether only some were observed: a fifth of those low in y for their x."""
    upper_limits: float = 0.0
    lower_limits: float = 0.0
    error: float = 0.0
    """Each value's error lies between half and 1.5 times this, in dex."""
    alpha: float | None = None
    """If given, x has a Schechter function with this slope, above the faintest x."""
    marginals: tuple[str | None, str | None] = ("lognormal", "lognormal")
    """Those that the survey file names."""

    def true_values(self, rng, count):
        scores = rng.multivariate_normal([0, 0], [[1, self.rho], [self.rho, 1]], count)
        x, y = (MEAN + SPREAD * scores).T
        if self.alpha is not None:
            grid = np.linspace(FAINTEST[0] - 4 * self.error, 12.5, 20_000)
            t = 10 ** (grid - 10.2)
            cumulative = np.cumsum(t ** (1 + self.alpha) * np.exp(-t))
            x = np.interp(special.ndtr(scores[:, 0]), cumulative / cumulative[-1], grid)
        return x, y, scores[:, 1] - self.rho * scores[:, 0]

    @cached_property
    def truth(self):
        x, y, _ = self.true_values(np.random.default_rng(0), 8_000_000)
        is_counted = (x > X_RANGE[0]) & (x < X_RANGE[1])
        is_counted &= y > (FAINTEST[1] if "y" in self.selected_in else -np.inf)
        density = self.count / VOLUME * np.mean(10**y * is_counted)
        binned = {} if self.lower_limits else {PER_VOLUME + "binned.density": density}
        return {
            PER_VOLUME + "rho": self.rho,
            "bivariate.pair.ratio.log_median": np.median((y - x)[is_counted]),
            PER_VOLUME + "density": density,
        } | binned

    def catalogue(self, rng):
        x, y, excess = self.true_values(rng, count := rng.poisson(self.count))
        distance = np.cbrt(rng.uniform(NEAR**3, FAR**3, count))
        modulus = 2 * np.log10(distance / NEAR)
        errors = self.error * rng.uniform(0.5, 1.5, (2, count))
        x, y = rng.normal([x, y], errors)
        chance = 0.2 + 0.8 * special.expit(3 * excess) if self.is_weighted else np.ones(count)
        bands = {"x": x - FAINTEST[0], "y": y - FAINTEST[1], "b": rng.normal(x - 7.9, 0.2)}
        columns = {f"m_{name}": 15 - 2.5 * (each - modulus) for name, each in bands.items()}
        is_seen = np.all([columns[f"m_{name}"] <= 15 for name in self.selected_in], axis=0)
        is_seen &= rng.random(count) < chance
        sensitivity = rng.normal(modulus, 0.2)
        floor, ceiling = (
            sensitivity + np.quantile((y - sensitivity)[is_seen], share)
            for share in (self.upper_limits, 1 - self.lower_limits)
        )
        columns |= {
            "D": distance,
            "W": 1 / chance,
            "x": x,
            "y": y.clip(floor - 1e-9, ceiling + 1e-9),
            "faint": y < floor - 1e-9,
            "bright": y > ceiling + 1e-9,
            "x_error": errors[0],
            "y_error": errors[1],
            "ra": rng.uniform(0, 360, count),
            "dec": np.degrees(np.arcsin(rng.uniform(0, np.sin(np.radians(DEC_MAX)), count))),
        }
        return {name: each[is_seen] for name, each in columns.items()}

    def keys(self, replicates=50, **pair):
        first, *others = self.selected_in
        x = {"column": "x", "log": True, "error": "x_error"}
        y = {"column": "y", "log": True, "error": "y_error"}
        x["marginal"], y["marginal"] = self.marginals
        y |= {"upper_limit": "faint", "lower_limit": "bright"}
        pair = {"x": x, "y": y, "per_volume": True, "x_bins": X_RANGE} | pair
        block = {"pairs": {"pair": pair}, "compare": False, "bootstrap": {"replicates": replicates}}
        distance = {"name": "D", "unit": "Mpc"}
        return {
            "columns": {
                "distance": distance,
                "magnitude": f"m_{first}",
                "weight": "W",
                "ra": "ra",
                "dec": "dec",
            },
            "limits": {"distance": [NEAR, FAR], "magnitude": [None, 15]},
            "other_limits": [{"magnitude": f"m_{each}", "limits": [None, 15]} for each in others],
            "footprint": {"boxes": [{"dec": [0, float(DEC_MAX)]}]},
            "skip_checks": ["flux_limit", "redshift_limit", "empty_footprint"],
            "analyses": {"bivariate": block},
        }

    def analyse(self, seed, **options):
        survey = describe(**self.keys(**options))
        found = select(self.catalogue(np.random.default_rng(seed)), survey)
        settings = survey.analyses.bivariate
        return dict(leaves(estimate(found.rows, settings, seed=seed, sample=found.sample)))


FIELDS = {
    "Weighted": Field(is_weighted=True),
    "Selected in x, 50% limits in y": Field(upper_limits=0.5, count=4000),
    "Selected in both": Field("xy"),
    "Selected in a third band": Field("b", count=2000),
    "Errors of 0.2 dex; 20% upper and 20% lower limits": Field(
        error=0.2, upper_limits=0.2, lower_limits=0.2, count=4000
    ),
    "Schechter, α = −1.3, with marginals chosen": Field(alpha=-1.3, marginals=(None, None)),
    "Schechter, with errors of 0.1 dex": Field(
        alpha=-1.3, error=0.1, marginals=("schechter", "lognormal")
    ),
}
NAMES = "ρ", "median y/x", "density of y", "the same, binned"


def recover(field, seeds):
    found = np.full((len(field.truth), 2, len(seeds)), np.nan)
    for column, seed in enumerate(seeds):
        try:
            summary = field.analyse(seed)
        except PhistarError:
            continue
        found[..., column] = [[summary[key].value, summary[key].error] for key in field.truth]
    # Densities are shown as ratios to the truth.
    scales = [value if "density" in key else 1 for key, value in field.truth.items()]
    return [
        measure_recovery(value / scale, *(each / scale))
        for value, each, scale in zip(field.truth.values(), found, scales, strict=True)
    ]


def main(first=0, stop=None):
    for name, field in list(FIELDS.items())[first:stop]:
        seeds = range(1000, 1100 if field.alpha or field.error else 1250)
        rows = zip(NAMES, recover(field, seeds), strict=False)
        print(recovery_table({f"{name}: {what}": each for what, each in rows}), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
