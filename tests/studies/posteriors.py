"""How often 68% intervals hold the truth, for posteriors and for evolving fits.

./run python -m tests.studies.posteriors
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from tests.benchmarks.timing import print_table
from tests.studies.evolving_mocks import UNCHECKED, Agn, LymanBreak
from tests.studies.selection_mocks import Masses

from phistar.errors import FitError, attempt
from phistar.luminosity import Posterior, Schechter, fit_evolving, fit_sty, goodness_of_fit

# The method was developed on seeds from 5000 up.
SEEDS = range(200)


@dataclass(frozen=True)
class ClusteredMasses:
    """Masses in 160 deg², whose visibility depends on colour as well."""

    kind, orders = Schechter, {}
    truth = {"alpha": -1.3, "log_x_star": 10.6, "log_phi_star": -2.0}

    def sample(self, seed):
        return Masses(error=0).sample(seed, skip_checks=UNCHECKED)


CASES = {
    "AGN": Agn(),
    "AGN, weighted": Agn(weighted=True),
    "Lyman-break": LymanBreak(),
    "Clustered masses": ClusteredMasses(),
}


def one(label, seed):
    """The count, the fit's p-value, and by parameter the fit's and the posterior's intervals."""
    case = CASES[label]
    with warnings.catch_warnings(action="ignore"):
        sample = case.sample([list(CASES).index(label), seed])
        region = sample.regions(32)
        fit = partial(fit_evolving, orders=case.orders) if case.orders else fit_sty
        fit = attempt(fit, sample, case.kind, region=region)
        posterior = Posterior(sample, case.kind, case.orders, region=region)
        samples = attempt(posterior.sample, 1000, chains=2, seed=seed)
    intervals = np.full((2, len(case.truth), 3), np.nan)
    if not isinstance(fit, FitError):
        value, error = np.transpose([fit.parameters[name] for name in case.truth])
        intervals[0] = np.transpose([value - error, value, value + error])
    if not isinstance(samples, FitError):
        intervals[1] = [np.quantile(samples[name], [0.1587, 0.5, 0.8413]) for name in case.truth]
    p_value = np.nan if isinstance(fit, FitError) else goodness_of_fit(fit).p_value
    return len(sample), p_value, intervals


def main(seeds=SEEDS, labels=CASES):
    rows, totals = [], []
    with ProcessPoolExecutor(2) as pool:
        for label in labels:
            some = seeds if label in ("AGN", "Lyman-break") else seeds[: len(seeds) // 2]
            counts, p_values, intervals = zip(*pool.map(partial(one, label), some), strict=True)
            low, middle, high = np.moveaxis(intervals, -1, 0)
            truth, is_done = CASES[label].truth, np.isfinite(middle)
            true = np.array(list(truth.values()))
            coverage = ((low <= true) & (true <= high)).sum(axis=0) / is_done.sum(axis=0)
            bias = np.nanmedian((middle - true) / (high - low) * 2, axis=0)
            for place, name in enumerate(truth):
                cells = (
                    cell
                    for kind in (1, 0)
                    for cell in (f"{coverage[kind, place]:.0%}", f"{bias[kind, place]:+.2f}")
                )
                rows.append([label, f"`{name}`", *cells])
            rejected = np.sum(np.less(p_values, 0.05)) / np.isfinite(p_values).sum()
            fits, posteriors = is_done[..., 0].sum(axis=0).tolist()
            totals.append(
                [label, round(np.mean(counts)), len(some), posteriors, fits, f"{rejected:.0%}"]
            )
    print_table(
        ["Survey", "Objects", "Simulations", "Converged", "Fitted", "With p < 0.05"], totals
    )
    print_table(
        ["Survey", "Parameter", "Posterior: coverage", "Bias", "Fit: coverage", "Bias"], rows
    )


if __name__ == "__main__":
    main()
