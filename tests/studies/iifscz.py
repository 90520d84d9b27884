"""The IIFSCz's analyses on simulations of it: recovery, a void and a wall, and Table 2.

./run python -m tests.studies.iifscz [density | luminosity | types | structure | table2] ...
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from tests.studies.recovery_table import recovery_table

from phistar.luminosity.selection_function import stepwise_selection
from phistar.luminosity.sty import fit_sty
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.models.standard import Saunders
from phistar.papers.iifscz import simulate as iifscz
from phistar.resampling.replicates import replicate_rng
from phistar.simulate import catalogue, laws
from phistar.survey import describe, load_survey, make_sample
from phistar.validation.run_mocks import run_mocks, validate
from phistar.validation.trials import SimulatedTrial
from phistar.validation.truth import simulated_truth

IIFSCZ_SIM = Path(__file__).resolve().parents[2] / "config/surveys/iifscz_sim.yaml"
EQUATION_20 = {"model": "saunders", "alpha": 1.29, "log_L_star": 8.67, "sigma": 0.72, "C": 0.029}
VOID_AND_WALL = [
    {"redshift": [0.005, 0.02], "density": 0.3},
    {"redshift": [0.04, 0.05], "density": 3},
]
# Samples V1 to V7: the far redshift, the threshold, the mean log L and the count.
TABLE_2 = np.array(
    [
        [0.01, 9.00, 9.48, 1010],
        [0.02, 9.60, 9.94, 2352],
        [0.03, 9.96, 10.24, 3081],
        [0.04, 10.22, 10.46, 3283],
        [0.05, 10.42, 10.64, 2916],
        [0.06, 10.58, 10.80, 2617],
        [0.07, 10.72, 10.92, 2349],
    ]
)


def one_type(*, P=0.0, Q=0.0):
    """iifscz_sim with Eq. 20 as its only type, so that the whole sample's inputs are exact."""
    keys = yaml.safe_load(IIFSCZ_SIM.read_bytes())
    kind = {
        "luminosity_function": EQUATION_20 | {"log_L_star": 8.955, "C": 0.01082},
        "density_evolution": {"P": P},
        "luminosity_evolution": {"Q": Q, "law": "lookback"},
        "k_correction": keys["simulation"]["types"]["m82"]["k_correction"],
    }
    keys["simulation"] |= {"types": {"m82": kind}, "bias": 1, "truth": {}}
    keys["analyses"]["luminosity_function"] |= {"P": P, "Q": Q}
    return describe(**keys)


def recover(survey, count):
    """The whole sample's luminosity function and evolution."""
    truth = {
        path: value
        for path, value in simulated_truth(survey).items()
        if path.startswith(("luminosity_function", "density_evolution")) and ".poisson." not in path
    }
    found = validate(run_mocks([SimulatedTrial(survey, truth)], range(count), seed=1)).recoveries
    rows = {path.rpartition(".")[2]: recovery for path, recovery in found.items()}
    amplitude, scaled = rows.pop("C"), ("input", "mean", "scatter", "mean_error")
    rows["1000 C"] = replace(amplitude, **{key: 1000 * getattr(amplitude, key) for key in scaled})
    return recovery_table(rows)


def structure_errors(count, structures):
    """Each estimator's departure from the input: its mean over mocks, and that mean's error."""
    survey = describe(
        band={"wavelength": "60 um"},
        columns={"ra": "ra", "dec": "dec", "redshift": "z", "flux": {"name": "S", "unit": "Jy"}},
        limits={"flux": ["0.36 Jy", None], "redshift": [0.003, 0.2]},
        footprint={"boxes": [{"dec": [-13, 90]}]},
        k_correction={"spectral_index": -2},
        simulation={"luminosity_function": EQUATION_20, "structures": structures},
    )
    function = laws.CumulativeFunction.of(survey.simulation.luminosity_function)
    # Galaxies of the first bin, and at the first redshift, lie in the void; the others in the wall.
    edges, bins, redshifts = np.linspace(8, 12, 17), [3, 9], np.array([0.012, 0.045])
    true_phi = -np.diff(function.brighter_than(edges))[bins]
    modulus = laws.distance_modulus(survey.cosmology.to_astropy(), redshifts, survey.band)
    true_selection = function.brighter_than(modulus + np.log10(0.36 * (1 + redshifts)))

    def tilt(measured, true):
        return np.log10(measured[0] / measured[1] * true[1] / true[0])

    rows = []
    for number in range(count):
        sample = make_sample(catalogue.mock_catalogue(survey, replicate_rng(1, number)), survey)
        model = fit_sty(sample, Saunders).model
        rows.append(
            {
                "1/Vmax": tilt(vmax_lf(sample, edges).phi[bins], true_phi),
                "STY": tilt(model.bin_average(edges[:-1], edges[1:])[bins], true_phi),
                "SWML": tilt(swml_lf(sample, edges, within=model).phi[bins], true_phi),
                "Stepwise S(z)": tilt(stepwise_selection(sample)(redshifts), true_selection),
            }
        )
    departures = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return {name: (x.mean(), x.std(ddof=1) / np.sqrt(count)) for name, x in departures.items()}


def predict_table_2(count):
    """By mock and sample: the threshold, the mean log L and the count, defined as in the paper."""
    survey = load_survey(IIFSCZ_SIM)
    rows = []
    for number in range(count):
        sample = make_sample(iifscz.mock_catalogue(survey, replicate_rng(1, number)), survey)
        selection, far = sample.selection, TABLE_2[:, 0]
        thresholds = selection.luminosity_limits(far)[0] - 0.4 * selection.k_correction(far)
        for redshift, threshold in zip(far, thresholds, strict=True):
            luminosity = sample.in_redshift_range(0, redshift).log_luminosity
            chosen = luminosity[luminosity >= threshold]
            rows.append([threshold, chosen.mean(), len(chosen)])
    return np.reshape(rows, (count, len(TABLE_2), 3))


def structure_table():
    smooth, lumpy = structure_errors(50, []), structure_errors(50, VOID_AND_WALL)
    lines = ["| Estimator | Uniform | With the void and the wall |", "|---|--:|--:|"]
    for name in smooth:
        cells = ("{:+.3f} ± {:.3f}".format(*case[name]) for case in (smooth, lumpy))
        lines.append(f"| {name} | {' | '.join(cells)} |")
    return "\n".join(lines)


def table_2():
    mocks = predict_table_2(30)
    lines = ["| Sample | Threshold | Paper | Mean log L | Paper | Count | Paper |"]
    lines.append("|---|" + "--:|" * 6)
    rows = zip(TABLE_2, mocks.mean(axis=0), mocks.std(axis=0, ddof=1), strict=True)
    for number, (paper, mean, scatter) in enumerate(rows, 1):
        lines.append(
            f"| V{number} | {mean[0]:.3f} | {paper[1]:.2f} | {mean[1]:.3f} ± {scatter[1]:.3f} "
            f"| {paper[2]:.2f} | {mean[2]:.0f} ± {scatter[2]:.0f} | {paper[3]:.0f} |"
        )
    return "\n".join(lines)


STUDIES = {
    "density": lambda: recover(one_type(P=3.4), 80),
    "luminosity": lambda: recover(one_type(Q=1.7), 80),
    "types": lambda: recover(load_survey(IIFSCZ_SIM), 80),
    "structure": structure_table,
    "table2": table_2,
}

if __name__ == "__main__":
    for study in sys.argv[1:] or STUDIES:
        print(f"{study}\n\n{STUDIES[study]()}\n", flush=True)
