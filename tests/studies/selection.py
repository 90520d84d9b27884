"""Bias and errors under selections beyond one sharp limit, on clustered simulations.

./run python -m tests.studies.selection
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from tests.studies.recovery_table import recovery_table
from tests.studies.selection_mocks import CASES

from phistar.luminosity import (
    EddingtonBias,
    Schechter,
    fit_density_evolution,
    fit_poisson,
    fit_sty,
    jswml_lf,
    vmax_lf,
)
from phistar.validation.recovery import measure_recovery

# The errors were developed on others.
SEEDS = range(200, 350)


def estimates(case, sample):
    """Yields (name, truth, value, error)."""
    region, edges = sample.regions(32), np.array(case.bins)
    truths = np.log10(case.phi_star), case.log_star, case.alpha
    fits = {"sty": fit_sty, "poisson": fit_poisson}
    fits = {name: fit(sample, Schechter, region=region) for name, fit in fits.items()}
    for name, fit in fits.items():
        found = zip(truths, fit.model.vector, fit.uncertainty.error, strict=True)
        for parameter, numbers in zip(("log φ*", "log x*", "α"), found, strict=True):
            yield f"{name} {parameter}", *numbers
    bias, truth = EddingtonBias(sample, fits["sty"].model), case.mean_in_bins(edges)
    for name, estimator in {"1/Vmax": vmax_lf, "JSWML": jswml_lf}.items():
        binned = bias.corrected(estimator(sample, edges, region=region))
        for label, at in (("faint", 0), ("bright", -1)):
            yield (
                f"{name} over truth, {label}",
                1.0,
                binned.phi[at] / truth[at],
                binned.error[at] / truth[at],
            )
    rate = fit_density_evolution(sample, region=region)
    yield "P", case.P, rate.value[0], rate.error[0]


def recover(label, seeds=SEEDS):
    case, results, counts = CASES[label](), defaultdict(list), []
    for seed in ([list(CASES).index(label), each] for each in seeds):
        # The checks for mistakes have a study of their own, and must not pick among the mocks.
        sample = case.sample(seed, skip_checks=["flux_limit", "redshift_limit", "empty_footprint"])
        counts.append(len(sample))
        for name, truth, *measured in estimates(case, sample):
            results[name, truth].append(measured)
    print(f"{label}: {np.mean(counts):,.0f} galaxies", flush=True)
    return {
        f"{label}: {name}": measure_recovery(truth, *np.transpose(measured))
        for (name, truth), measured in results.items()
    }


def main(seeds=SEEDS):
    with ProcessPoolExecutor(2) as pool:
        parts = list(pool.map(partial(recover, seeds=seeds), CASES))
    print(recovery_table({name: row for part in parts for name, row in part.items()}))


if __name__ == "__main__":
    main()
