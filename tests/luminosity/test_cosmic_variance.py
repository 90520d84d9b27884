"""The error from structure that regions share, against direct sums and simulated fields."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from tests.studies import bare_area
from tests.studies.luminosity import Scenario, evolution, sty
from tests.studies.luminosity_mocks import ClusteredField, Mock
from tests.studies.selection_mocks import LineWidths

from phistar.luminosity import cosmic_variance as module
from phistar.luminosity.cosmic_variance import estimate_from_influence
from phistar.statistics.cosmic_variance import amplitudes, gaussians
from phistar.survey.frames import unit_vectors


def correlation(separation):
    return gaussians(separation) @ amplitudes()


def test_the_variance_of_the_count_is_the_sum_over_pairs_in_different_regions(monkeypatch):
    """Clusters set the amplitude to its cap, and are then shuffled away on the sky."""
    monkeypatch.setattr(module, "STRONGEST", 0.1)
    sample = ClusteredField(phi_star=0.004).sample(1)
    region = sample.regions(16)
    count = estimate_from_influence(len(sample), sample, region, np.ones(len(sample)))
    found = count.error_from("cosmic_variance")[0] ** 2

    shuffled = np.random.default_rng(1).permutation(len(sample))
    position = unit_vectors(sample.ra, sample.dec)[shuffled] * sample.distance[:, None]
    is_across = region[shuffled, None] != region[shuffled]
    direct = correlation(cdist(position, position)[is_across]).sum()
    assert found == pytest.approx(0.1 * direct * 16 / 15, rel=0.15)


def test_an_unclustered_sample_gains_next_to_nothing():
    gains = []
    for seed in range(6):
        sample = Mock().sample(seed)
        uncertainty = estimate_from_influence(0, sample, sample.regions(32), sample.weight)
        gains.append(
            uncertainty.error_from("cosmic_variance")[0] / uncertainty.error_from("poisson")[0]
        )
    assert np.mean(np.hypot(1, gains)) < 1.05


@pytest.mark.system
def test_errors_hold_in_a_field_smaller_than_its_structure():
    """The jackknife alone is too small here by factors of 1.8 and 2.7."""
    field = ClusteredField(sides=(4, 4), limits=(None, 19))
    recoveries = Scenario(field, [sty, evolution]).recover(30)
    for name in ("log_phi_star", "P"):
        assert 0.7 < recoveries[name].scatter_in_errors < 1.5


def test_peculiar_velocities_do_not_lower_the_cosmic_variance():
    """In a shallow survey they are as large as its shells are thick."""
    sample = LineWidths().sample(skip_checks=["flux_limit", "redshift_limit", "empty_footprint"])
    moved = sample.redshift + np.random.default_rng(1).normal(0, 400 / 299792, len(sample))
    errors = [
        estimate_from_influence(1, each, each.regions(32), each.weight).error_from(
            "cosmic_variance"
        )[0]
        for each in (sample, replace(sample, redshift=np.abs(moved)))
    ]
    assert errors[1] == pytest.approx(errors[0], rel=0.1)


def test_a_bare_area_has_the_errors_of_its_footprint():
    """Without their cosmic variance, they are 0.8 times as large, or 0.45 without positions."""
    right, *bare = bare_area.study(ClusteredField(), 3)[0]
    assert bare == pytest.approx([right, right], rel=0.15)


def test_the_pairs_in_a_circle_are_those_of_random_points():
    rng = np.random.default_rng(1)
    points = np.sqrt(rng.random((2, 200_000))) * np.exp(2j * np.pi * rng.random((2, 200_000)))
    squared, [fractions] = module._angles_in_circle(np.pi)
    for width in (0.1, 1):
        direct = np.mean(np.exp(-(np.abs(points[0] - points[1]) ** 2) / width**2))
        assert fractions @ np.exp(-squared / width**2) == pytest.approx(direct, rel=0.05)
