from dataclasses import replace

import numpy as np
import pytest
from tests.studies.evolving_mocks import UNCHECKED, LymanBreak, schechter
from tests.studies.luminosity_mocks import Mock
from tests.studies.selection_mocks import COSMOLOGY, Masses

from phistar.errors import FitError, PhistarError
from phistar.luminosity import Posterior, Schechter, fit_sty
from phistar.statistics import sampling

QUANTILES = [0.05, 0.16, 0.5, 0.84, 0.95]


@pytest.fixture(scope="module")
def sample():
    return Mock(phi_star=3e-4).sample()


@pytest.mark.parametrize(
    "priors", [{}, {"alpha": {"normal": [-1.5, 0.2]}, "M_star": {"uniform": [-21, -19]}}]
)
@pytest.mark.system
def test_a_curved_posterior_equals_its_likelihood_on_a_grid(priors):
    posterior = Posterior(LymanBreak().sample(), Schechter, priors=priors)
    samples = posterior.sample(20_000)
    axes = (
        np.linspace(-3.6, 0.6, 60),
        np.linspace(*posterior.bounds[:, 1].clip(max=-18), 70),
        np.linspace(-9, -1, 200),
    )
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    ln_p = posterior.log_likelihood(grid.reshape(-1, 3)).reshape(grid.shape[:3])
    ln_p -= 0.5 * ((grid[..., 0] + 1.5) / 0.2) ** 2 if priors else 0
    density = np.exp(ln_p - ln_p.max())
    density[:, [0, -1]] /= 2
    for axis, name in enumerate(posterior.names):
        marginal = density.sum(axis=tuple({0, 1, 2} - {axis}))
        below = (np.cumsum(marginal) - marginal / 2) / marginal.sum()
        found = np.interp(np.quantile(samples[name], QUANTILES), axes[axis], below)
        assert found == pytest.approx(QUANTILES, abs=0.02)


def test_the_log_likelihood_is_the_poisson_likelihood():
    case = LymanBreak()
    sample = case.sample()
    posterior = Posterior(sample, Schechter, {"M_star": 1}, bounds=(7.3, 9), fixed={"M_star_1": 0})
    M, z = np.linspace(-22.5, -18.25, 800)[:, None], np.linspace(*case.redshift, 400)
    volume = COSMOLOGY.differential_comoving_volume(z).value * case.area * np.radians(1) ** 2
    seen = np.trapezoid(case.detected(M, z) * volume, z)
    objects = -2.5 * sample.log_luminosity[sample.log_luminosity > 7.3]

    def direct(values):
        expected = np.trapezoid(schechter(M[:, 0], *values) * seen, M[:, 0])
        return np.log(schechter(objects, *values)).sum() - expected

    first, second = [-1.9, -19.8, -2.9], [-1.2, -19.3, -2.3]
    change = posterior.log_likelihood(first) - posterior.log_likelihood(second)
    assert change == pytest.approx(direct(first) - direct(second), abs=0.3)


def test_weights_do_not_narrow_it(sample):
    plain = Posterior(sample, Schechter).sample()
    heavy = Posterior(replace(sample, weight=10 * sample.weight), Schechter).sample()
    assert heavy.values.std(axis=0) == pytest.approx(plain.values.std(axis=0), rel=0.06)
    uneven = replace(sample, weight=np.where(sample.log_luminosity < 7.6, 3.0, 1.0))
    errors = [error for _, error in fit_sty(uneven, Schechter).parameters.values()]
    assert np.all(
        Posterior(uneven, Schechter).sample().values.std(axis=0) > 0.85 * np.array(errors)
    )


def test_cosmic_variance_is_included_and_said():
    sample = Masses(error=0).sample(skip_checks=UNCHECKED)
    region = sample.regions(32)
    with_it, without = (Posterior(sample, Schechter, region=each) for each in (region, None))
    assert with_it.includes_cosmic_variance and not without.includes_cosmic_variance
    width = with_it.sample()["log_phi_star"].std()
    error = fit_sty(sample, Schechter, region=region).parameters["log_phi_star"][1]
    assert width == pytest.approx(error, rel=0.15)
    assert width > 2 * without.sample()["log_phi_star"].std()


def test_a_chain_depends_on_its_seed_and_number_alone(sample):
    posterior = Posterior(sample, Schechter)
    samples = posterior.sample(400, chains=2, seed=7)
    assert np.array_equal(samples.values[samples.chain == 1], posterior.chain(1, 200, 7).values)
    assert not np.array_equal(samples.values[:200], samples.values[200:])


def test_chains_that_disagree_or_wander_are_refused(sample, monkeypatch):
    posterior = Posterior(sample, Schechter)
    chains = [posterior.chain(number, 1000, 1) for number in range(2)]
    moved = replace(chains[1], values=chains[1].values + chains[1].values.std(axis=0) * [0, 0.5, 0])
    with pytest.raises(FitError, match="disagree on M_star"):
        posterior.combined([chains[0], moved])
    monkeypatch.setattr(sampling, "MOST_STEPS", 300)
    flat = sampling.run_chain(
        lambda at: np.zeros(len(at)), np.zeros(2), np.eye(2), 100, np.random.default_rng(1)
    )
    with pytest.raises(FitError, match="did not converge"):
        sampling.combine_chains(["a", "b"], [flat, flat])


def test_a_prior_on_nothing_is_refused(sample):
    with pytest.raises(PhistarError, match="Did you mean 'M_star'"):
        Posterior(sample, Schechter, priors={"Mstar": {"uniform": [-22, -20]}})
    with pytest.raises(PhistarError, match="the parameters are alpha, M_star, log_phi_star"):
        Posterior(sample, Schechter).log_likelihood([1, 2])
