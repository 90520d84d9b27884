"""Bias and coverage of ρ, and the size and power of the goodness-of-fit test, on simulations.

./run python -m tests.studies.bivariate
"""

from dataclasses import dataclass

import numpy as np
from tests.studies.recovery_table import recovery_table

from phistar.bivariate import Measurements, bootstrap_bivariate, fit_bivariate, measured
from phistar.bivariate.bootstrap import resamples
from phistar.bivariate.goodness import copula_residuals, goodness_of_fit, residual_grid
from phistar.errors import FitError, attempt
from phistar.validation.recovery import Recovery, measure_recovery

MU, SIGMA = np.array([0.0, 2.0]), np.array([1.4, 1.2])


@dataclass(frozen=True)
class Scenario:
    """A bivariate lognormal, drawn without any of the library's formulas."""

    rho: float = 0.8
    limits: tuple[float, float] = (0.0, 0.0)
    """The shares of x and y that are upper limits."""
    cut: tuple[bool, bool] = (False, False)
    """Whether x and y have a flux cut. One removes about 40% of the galaxies."""
    limits_follow_x: bool = False
    method: str = "joint"
    size: int = 300

    def draw(self, seed: int) -> tuple[Measurements, Measurements]:
        rng = np.random.default_rng(seed)
        covariance = [[1, self.rho], [self.rho, 1]]
        score = rng.multivariate_normal([0, 0], covariance, 10 * self.size)
        # Every limit scales with the square of the distance.
        modulus = 2 * np.log(rng.uniform(15**3, 25**3, (len(score), 1)) ** (1 / 3) / 21) / SIGMA
        floor = np.where(self.cut, modulus - 0.25, -np.inf)
        kept = np.flatnonzero((score > floor).all(axis=1))
        score, floor = score[kept], floor[kept]
        threshold = modulus[kept] + rng.normal(0, 0.3, score.shape)
        if self.limits_follow_x:
            threshold[:, 1] += 0.7 * score[:, 0]
        axes = []
        for axis, share in enumerate(self.limits):
            true, limit = score[:, axis], threshold[:, axis]
            limit = limit + np.quantile(true - limit, share) if share else -np.inf
            linear = np.exp(MU[axis] + SIGMA[axis] * np.maximum(true, limit))
            selection = np.exp(MU[axis] + SIGMA[axis] * floor[:, axis]) if self.cut[axis] else None
            column = measured(linear, upper_limit=true < limit, selection_limit=selection)
            axes.append(column.subset(np.arange(self.size)))
        return axes[0], axes[1]


SCENARIOS = {
    "No limits": Scenario(),
    "30% limits in y": Scenario(limits=(0, 0.3)),
    "60% limits in y": Scenario(limits=(0, 0.6)),
    "60% limits in both": Scenario(limits=(0.6, 0.6)),
    "60% limits in y, weak": Scenario(rho=0.3, limits=(0, 0.6)),
    "Cut in x": Scenario(cut=(True, False)),
    "Cut in both": Scenario(cut=(True, True)),
    "Cut in x, 60% limits in y": Scenario(limits=(0, 0.6), cut=(True, False)),
    "Cut in x, 30% limits in both": Scenario(limits=(0.3, 0.3), cut=(True, False)),
    "60% limits in y that follow x": Scenario(limits=(0, 0.6), limits_follow_x=True),
    "Two steps: 60% limits in y": Scenario(limits=(0, 0.6), method="two_step"),
    "Two steps: 60% limits in both": Scenario(limits=(0.6, 0.6), method="two_step"),
    # Outside what the paper's method allows for: these show how wrong it then is.
    "Two steps, misused: cut in x": Scenario(cut=(True, False), method="two_step"),
    "Two steps, misused: limits follow x": Scenario(
        limits=(0, 0.6), limits_follow_x=True, method="two_step"
    ),
}


def recover_rho(scenario: Scenario, *, simulations: int, replicates: int) -> Recovery:
    def estimate(seed: int) -> tuple[float, float]:
        fits = bootstrap_bivariate(
            *scenario.draw(seed), replicates=replicates, seed=seed, method=scenario.method
        )
        return fits.best.rho, float(fits.error(lambda model: model.rho))

    found = [attempt(estimate, seed) for seed in range(simulations)]
    values, errors = np.transpose([(np.nan,) * 2 if isinstance(f, FitError) else f for f in found])
    return measure_recovery(scenario.rho, values, errors)


def rejection_rate(scenario: Scenario, copula: str, *, simulations: int, replicates: int) -> float:
    """How often the goodness-of-fit test rejects a copula at the 5% level."""

    def p_value(seed: int) -> float:
        x, y = scenario.draw(seed)
        grid = residual_grid(x), residual_grid(y)
        best = fit_bivariate(x, y, copula=copula).model
        residuals = copula_residuals(best, x, y, grid)
        again = [
            copula_residuals(fit_bivariate(*sample, copula=copula, start=best).model, *sample, grid)
            for sample in resamples(x, y, range(replicates), seed=seed, draws=len(x))
        ]
        return goodness_of_fit(residuals, np.array(again) - residuals)

    return float(np.mean([p_value(seed) <= 0.05 for seed in range(simulations)]))


def main() -> None:
    sizes = {"simulations": 250, "replicates": 40}
    print(recovery_table({name: recover_rho(each, **sizes) for name, each in SCENARIOS.items()}))
    print("\n| Simulation (Gaussian copula) | Copula fitted | Rejected at 5% |\n|---|---|--:|")
    for name, copula, simulations in [
        ("30% limits in y", "gaussian", 200),
        ("Cut in x, 60% limits in y", "gaussian", 200),
        ("30% limits in y", "gumbel", 50),
        ("30% limits in y", "frank", 50),
    ]:
        rate = rejection_rate(SCENARIOS[name], copula, simulations=simulations, replicates=39)
        print(f"| {name} | {copula} | {rate:.1%} of {simulations} |")


if __name__ == "__main__":
    main()
