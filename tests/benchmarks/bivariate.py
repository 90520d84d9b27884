"""A bivariate fit with its bootstrap, beside the same job done with SciPy and pyvinecopulib."""

from itertools import product

import numpy as np
import pyvinecopulib
from scipy import optimize, stats
from tests.benchmarks.timing import print_table, race
from tests.studies.bivariate import Scenario

from phistar.bivariate import bootstrap_bivariate

REPLICATES = 200


def weighted_lognormal(data, start):
    """SciPy's own fit takes no weights, so this is its likelihood under its optimiser."""
    detected = ~data.is_limit

    def misfit(point):
        total = stats.lognorm.logpdf(data.value[detected], *point) @ data.weight[detected]
        if data.is_limit.any():
            total += stats.lognorm.logcdf(data.value[~detected], *point) @ data.weight[~detected]
        return np.inf if np.isnan(total) else -total

    return optimize.fmin(misfit, start, disp=False)


def peer_rho(x, y, *, fit_minimum=True):
    """The paper's two steps. To pyvinecopulib, a limit is a discrete value that spans 0 to u."""
    upper, lower, kinds, is_weighted = [], [], [], np.ptp(x.weight) > 0
    for data in (x, y):
        censored = stats.CensoredData.left_censored(data.value, data.is_limit)
        logs = np.log(data.value)
        # A good start, without which SciPy is slower and often wrong.
        start = {"scale": np.exp(logs.mean()), "loc" if fit_minimum else "floc": 0.0}
        if is_weighted:
            fitted = weighted_lognormal(data, [logs.std(), 0.0, start["scale"]])
        else:
            fitted = stats.lognorm.fit(censored, logs.std(), **start)
        upper.append(u := stats.lognorm.cdf(data.value, *fitted))
        lower.append(np.where(data.is_limit, 0.0, u))
        kinds.append("d" if data.is_limit.any() else "c")
    copula = pyvinecopulib.Bicop(pyvinecopulib.BicopFamily.gaussian, var_types=kinds)
    controls = pyvinecopulib.FitControlsBicop(weights=x.weight if is_weighted else np.zeros(0))
    copula.fit(np.column_stack(upper + lower), controls)
    return copula.parameters.item()


def compare(limits, is_weighted, size, peer_replicates):
    weight = np.random.default_rng(2).uniform(1, 5 if is_weighted else 1, size)
    x, y = (each.weighted(weight) for each in Scenario(limits=limits, size=size).draw(1))
    found = {}

    def ours():
        fits = bootstrap_bivariate(x, y, replicates=REPLICATES, method="two_step")
        found["ours"] = fits.best.rho, fits.error(lambda model: model.rho)

    def peer():
        draws = np.random.default_rng(1).integers(size, size=(peer_replicates, size))
        found["peer"] = [peer_rho(x, y), *(peer_rho(x.subset(i), y.subset(i)) for i in draws)]

    seconds = race({"ours": ours, "peer": peer}, repeats=1 if size > 999 else 2)
    peer_seconds = seconds["peer"] * (1 + REPLICATES) / (1 + peer_replicates)
    return [
        size,
        f"{limits[0]:.0%}, {limits[1]:.0%}",
        "yes" if is_weighted else "no",
        seconds["ours"],
        peer_seconds,
        1 + peer_replicates,
        peer_seconds / seconds["ours"],
        f"{found['ours'][0]:.4f}",
        f"{found['peer'][0]:.4f}",
    ]


def main(quick: bool) -> None:
    print(f"Two three-parameter lognormals and a Gaussian copula, with {REPLICATES} replicates.")
    print("The peer's time is scaled from the number of its fits that were run.\n")
    sizes = {300: 5} if quick else {300: 30, 30_000: 10}
    kinds = list(product([(0, 0.3), (0.3, 0.3)], [False, True]))
    cases = [(*kind, *job) for job in sizes.items() for kind in kinds]
    header = ["Galaxies", "Limits in x, y", "Weights", "phistar (s)", "SciPy + pyvinecopulib (s)"]
    header += ["Peer fits run", "Ratio", "ρ", "Peer's ρ"]
    print_table(header, [compare(*case) for case in cases])
