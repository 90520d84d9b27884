"""Bias and errors of the luminosity estimators on simulations with known answers.

./run python -m tests.studies.luminosity
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
from tests.studies.luminosity_mocks import ALPHA, M_STAR, ClusteredField, Mock
from tests.studies.recovery_table import recovery_table

from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.luminosity_function import analysis as luminosity_function
from phistar.luminosity.completeness import rauzy_tc
from phistar.luminosity.selection_function import stepwise_selection
from phistar.luminosity.sty import fit_sty
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.models.standard import Schechter
from phistar.settings.luminosity import DensityEvolutionSettings, LuminosityFunctionSettings
from phistar.validation.recovery import measure_recovery

SIMULATIONS = 100
SETTINGS = LuminosityFunctionSettings(range=(-24, -15))


def sty(mock, sample):
    """Each estimator yields (name, truth, value, error)."""
    found = luminosity_function.estimate(sample, SETTINGS)["luminosity_function"]["sty"]
    truths = {"alpha": ALPHA, "M_star": M_STAR, "log_phi_star": np.log10(mock.phi_star)}
    for name, truth in truths.items():
        yield name, truth, found[name].value, found[name].error


def sty_ignoring_errors(mock, sample):
    for name, *numbers in sty(mock, replace(sample, log_luminosity_error=None)):
        if name == "M_star":
            yield "M_star, errors ignored", *numbers


def bins(mock, sample):
    edges, chosen = sample.selection.scale.edges((-24, -15), 18), 13
    region = sample.regions(SETTINGS.regions)
    within = fit_sty(sample, Schechter).model
    truth = mock.mean_in_bins(edges[:-1], edges[1:])[chosen]
    for name, binned in {
        "1/Vmax": vmax_lf(sample, edges, region=region),
        "SWML": swml_lf(sample, edges, within=within, region=region),
    }.items():
        relative = binned.phi[chosen] / truth, binned.error[chosen] / truth
        yield f"{name} over truth at M = −21.75", 1.0, *relative


def selection(mock, sample):
    z = np.array([0.15])
    region = sample.regions(SETTINGS.regions)
    stepwise, truth = stepwise_selection(sample, region=region), mock.selection_function(z)[0]
    error = stepwise.propagate(lambda varied: varied(z)).error[0]
    yield "S(0.15) over truth", 1.0, stepwise(z)[0] / truth, error / truth


def t_c(mock, sample):
    yield "T_c", 0.0, rauzy_tc(sample, [0.0])[0], 1.0


def evolution(mock, sample):
    name = "Q" if mock.Q else "P"
    found = density_evolution.estimate(sample, DensityEvolutionSettings())["density_evolution"]
    yield name, mock.Q or mock.P, found[name].value, found[name].error


@dataclass(frozen=True)
class Scenario:
    mock: Mock
    estimators: list = field(default_factory=list)

    def recover(self, simulations):
        results = defaultdict(list)
        for seed in range(simulations):
            sample = self.mock.sample(seed)
            for estimator in self.estimators:
                for name, truth, *measured in estimator(self.mock, sample):
                    results[name, truth].append(measured)
        return {
            name: measure_recovery(truth, *np.transpose(measured))
            for (name, truth), measured in results.items()
        }


REALISTIC = Mock(
    limits=(13.5, 17.5),
    clustered=True,
    completeness=lambda m: np.interp(m, [16, 17.5], [1, 0.4]),
)
SCENARIOS = {
    "clustered": Scenario(REALISTIC, [sty, bins, selection, t_c]),
    "clustered, evolving in density": Scenario(replace(REALISTIC, P=3.0), [evolution]),
    "clustered, evolving in luminosity": Scenario(replace(REALISTIC, Q=1.5), [evolution]),
    "160 deg², clustered": Scenario(ClusteredField(), [sty, bins, selection, evolution]),
    "16 deg², clustered": Scenario(
        ClusteredField(sides=(4, 4), limits=(None, 19)), [sty, evolution]
    ),
    "1,800 deg², clustered": Scenario(
        ClusteredField(sides=(60, 32), limits=(None, 16), r0=7), [sty, evolution]
    ),
    "own K(z)": Scenario(Mock(k_spread=1.0), [sty]),
    "errors of 0.3 mag": Scenario(Mock(error=lambda m, rng: 0.3), [sty, sty_ignoring_errors]),
    "errors of 0.1 to 0.5 mag": Scenario(
        Mock(error=lambda m, rng: rng.uniform(0.1, 0.5, len(m))), [sty]
    ),
    "sky noise, 5σ limit": Scenario(Mock(sky_noise=0.2), [sty, sty_ignoring_errors]),
    "Gaussian in magnitude, rising to 0.2 mag": Scenario(
        Mock(error=lambda m, rng: 0.2 * 10 ** (0.4 * np.minimum(m - 17.5, 0.5))),
        [sty, sty_ignoring_errors],
    ),
}


def main():
    rows = {
        f"{label}: {name}": recovery
        for label, scenario in SCENARIOS.items()
        for name, recovery in scenario.recover(SIMULATIONS).items()
    }
    print(recovery_table(rows))


if __name__ == "__main__":
    main()
