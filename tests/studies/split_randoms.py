"""What splitting the randoms adds to the errors of w_p, in simulated surveys.

./run python -m tests.studies.split_randoms
"""

import numpy as np

from phistar.analyses.clustering.counts import count_sample
from phistar.analyses.clustering.samples import prepare
from phistar.settings.clustering import ClusteringSample, ClusteringSettings
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample

DRAWS = 12
KEYS = {
    "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [None, 15], "redshift": [0.01, 0.1]},
    "footprint": {"boxes": [{"ra": [0, 360], "dec": [-10, 90]}]},
}
SCHECHTER = {"model": "schechter", "alpha": -1.1, "M_star": -20.4, "log_phi_star": -1.85}


def added_error(simulation):
    """By bin of r_p: the fraction by which the error grows, and the mean shift in errors."""
    survey = describe(**KEYS, simulation={"luminosity_function": SCHECHTER} | simulation)
    sample = make_sample(mock_catalogue(survey, np.random.default_rng(1)), survey)
    shifts = []
    for seed in range(DRAWS):
        prepared = prepare(sample, None, ClusteringSample(), ClusteringSettings(), seed=seed)
        split, whole = (
            count_sample(
                prepared, ClusteringSettings(split_randoms=each)
            ).correlation.wp_over_regions()
            for each in (True, False)
        )
        shifts.append((split.value - whole.value) / whole.error)
    return len(sample), np.sqrt(1 + np.mean(np.square(shifts), axis=0)) - 1, np.mean(shifts)


def main():
    print("| Survey | Galaxies | Errors grow by, from 0.5 to 20 Mpc | Mean shift / error |")
    print("|---|--:|---|--:|")
    for name, simulation in {"Clustered": {"clustering": {"r0": 5}}, "Unclustered": {}}.items():
        count, growth, shift = added_error(simulation)
        by_bin = ", ".join(f"{each:.1%}" for each in growth)
        print(f"| {name} | {count:,} | {by_bin} | {shift:+.2f} |", flush=True)


if __name__ == "__main__":
    main()
