"""The (P, Q) grid with nine jackknife regions, against NumPy that solves afresh in each cell."""

import time

import numpy as np
from tests.benchmarks.timing import peak_megabytes, print_table, race
from tests.studies.jswml import GAMA_SIM

from phistar.analyses.jswml.analysis import grid_values, scan_sample
from phistar.luminosity.jswml.evolution import fit_evolution
from phistar.papers.gama.simulate import mock_catalogue
from phistar.resampling.replicates import replicate_rng
from phistar.survey import load_survey, make_sample


def simulated(scale):
    """GAMA's galaxies, each with its own K(z), over `scale` times its area."""
    footprint = {"boxes": [{"ra": [0, 36 * scale], "dec": [-2.5, 2.5]}]}
    survey = load_survey(GAMA_SIM, {"footprint": footprint})
    sample = make_sample(mock_catalogue(survey, replicate_rng(1, 0, "benchmark")), survey)
    return sample, survey.analyses.jswml


def ours(sample, settings):
    """Both methods' χ² on the whole grid, their minima and their errors."""
    scan = scan_sample(sample, settings, sample.regions(settings.regions))
    return scan, fit_evolution(scan, grid_values(settings.P, settings.P_cells))


def solve_afresh(shells, visibility, kept, P):
    """The paper's iteration to 10⁻⁴, in O(galaxies + bins) a step."""
    bins, weight = len(shells.redshift), visibility.weight[kept]
    ends = [visibility.near[kept], visibility.far[kept]]
    shell = [np.minimum(end.astype(int), bins - 1) for end in ends]
    part = [end - whole for end, whole in zip(ends, shell, strict=True)]
    observed = np.bincount(visibility.shell[kept], weight, bins)
    smooth, delta = shells.density_evolution(P) * shells.volume, np.ones(bins)

    def volume_within(end):
        weighted_volume = delta * smooth
        return (np.cumsum(weighted_volume) - weighted_volume)[shell[end]] + part[
            end
        ] * weighted_volume[shell[end]]

    def reaching(end, density):
        beyond = density.sum() - np.cumsum(np.bincount(shell[end], density, bins))
        return beyond + np.bincount(shell[end], density * part[end], bins)

    while True:
        density = weight / (volume_within(1) - volume_within(0))
        expected = smooth * (reaching(1, density) - reaching(0, density))
        previous, delta = delta, observed / expected
        if np.abs(delta - previous).max() < 1e-4:
            return expected


def main(quick=False):
    sample, settings = simulated(0.1 if quick else 1)
    scan, _ = ours(sample, settings)
    region = sample.regions(settings.regions)
    P, Q = grid_values(settings.P, settings.P_cells), scan.Q
    # Every cell costs NumPy about the same, so a few along the diagonal stand for all.
    picks = np.linspace(0, 1, 2 if quick else 5)
    cells = [
        (P[round(at * (len(P) - 1))], scan.shells.visibility(sample.at_Q(q), region))
        for at, q in zip(picks, np.quantile(Q, picks), strict=True)
    ]

    def numpy_cells(omitted):
        return [
            solve_afresh(scan.shells, seen, region != k, p) for p, seen in cells for k in omitted
        ]

    expected = scan.expected[0, 0] * scan.shells.density_evolution(P[0])
    found = numpy_cells([-1])[0]
    np.testing.assert_allclose(found / found.sum(), expected / expected.sum(), rtol=0.01)

    large, _ = simulated(1 if quick else 10)
    seconds = race(
        {
            "ours": lambda: ours(sample, settings),
            "ours, larger": lambda: ours(large, settings),
            "NumPy, with the nine regions": lambda: numpy_cells(scan.omitted),
            "NumPy, without the jackknife": lambda: numpy_cells([-1]),
        },
        repeats=1 if quick else 2,
        clock=time.process_time,
    )
    rows = [("phistar, with the nine regions", seconds["ours"], 1.0)]
    for name in list(seconds)[2:]:
        whole_grid = seconds[name] * len(P) * len(Q) / len(cells)
        rows.append((f"{name} (from {len(cells)} cells)", whole_grid, whole_grid / seconds["ours"]))
    print_table([f"{len(P)} × {len(Q)} grid, {len(sample):,} galaxies", "CPU s", "Ratio"], rows)
    print_table(
        ["Galaxies", "CPU s", "Peak MB, beyond the sample"],
        [
            (len(each), seconds[name], peak_megabytes(lambda each=each: ours(each, settings)))
            for name, each in (("ours", sample), ("ours, larger", large))
        ],
    )
