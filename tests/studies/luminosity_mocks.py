"""Flux-limited mocks for the luminosity estimators, which share no formula with the library."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from astropy.cosmology import FlatLambdaCDM

from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample

ALPHA, M_STAR = -1.2, -20.6
K_SLOPE = 1.1
DEC_MAX = 30.0
CELL = 20.0  # Mpc
MAGNITUDES = np.linspace(-25.5, -14, 1151)


def schechter(magnitude):
    """Per magnitude, for φ* = 1."""
    ratio = 10 ** (0.4 * (M_STAR - magnitude))
    return 0.4 * np.log(10) * ratio ** (1 + ALPHA) * np.exp(-ratio)


@dataclass(frozen=True)
class Mock:
    """Schechter galaxies with K = 1.1 z, over 60° of right ascension and 30° of declination."""

    phi_star: float = 0.002
    limits: tuple[float | None, float] = (None, 17.5)
    redshift: tuple[float, float] = (0.01, 0.25)
    P: float = 0.0
    Q: float = 0.0
    error: Callable | None = None
    """Each galaxy's error, from its true magnitude and a generator."""
    sky_noise: float = 0.0
    """A Gaussian error in flux, as a fraction of the limit; it is quoted in magnitudes."""
    completeness: Callable | None = None
    """The chance of being kept, from the observed magnitude; the weight is its inverse."""
    radial: Callable | None = None
    """The density against redshift."""
    clustered: bool = False
    """Whether cubes of 20 Mpc have random densities, of unit mean and a variance of 1/3."""
    k_spread: float = 0.0
    """The half-width of the range of slopes of K(z)."""

    @property
    def _is_noisy(self):
        return bool(self.error or self.sky_noise)

    @cached_property
    def _grid(self):
        """The running total of expected galaxies, over cells of redshift and true magnitude."""
        cosmology = FlatLambdaCDM(H0=100, Om0=0.3)
        edges = np.linspace(*self.redshift, 801)
        z = (edges[1:] + edges[:-1]) / 2
        distance = cosmology.comoving_distance(edges).value
        volume = np.radians(60) * np.sin(np.radians(DEC_MAX)) * np.diff(distance**3) / 3
        density = (1 + z) ** self.P * (self.radial(z) if self.radial else 1)
        offset = cosmology.distmod(z).value + (K_SLOPE - self.k_spread - self.Q) * z
        reachable = MAGNITUDES + offset[:, None] < self.limits[1] + (2 if self._is_noisy else 0.1)
        per_cell = self.phi_star * schechter(MAGNITUDES) * (MAGNITUDES[1] - MAGNITUDES[0])
        return edges, distance, np.cumsum(np.outer(volume * density, per_cell) * reachable)

    def catalogue(self, seed):
        rng = np.random.default_rng(seed)
        edges, distances, running = self._grid
        count = rng.poisson(running[-1] * (2 if self.clustered else 1))
        cell = np.searchsorted(running, np.sort(rng.uniform(0, running[-1], count)))
        shell, step = np.divmod(cell, len(MAGNITUDES))
        z = edges[shell] + rng.random(count) * (edges[1] - edges[0])
        absolute = MAGNITUDES[step] + (rng.random(count) - 0.5) * (MAGNITUDES[1] - MAGNITUDES[0])
        ra = rng.uniform(0, 60, count)
        dec = np.degrees(np.arcsin(rng.uniform(0, np.sin(np.radians(DEC_MAX)), count)))
        distance = z * np.interp(z, edges, distances / edges)
        slope = K_SLOPE + self.k_spread * rng.uniform(-1, 1, count)
        magnitude = absolute + 5 * np.log10(distance * (1 + z)) + 25 + (slope - self.Q) * z
        columns = {"ra": ra, "dec": dec, "z": z, "k0": np.zeros(count), "k1": slope}
        if self.error:
            columns["error"] = self.error(magnitude, rng) * np.ones(count)
            magnitude = rng.normal(magnitude, columns["error"])
        if self.sky_noise:
            flux = rng.normal(10 ** (0.4 * (self.limits[1] - magnitude)), self.sky_noise).clip(0.1)
            magnitude = self.limits[1] - 2.5 * np.log10(flux)
            columns["error"] = 2.5 / np.log(10) * self.sky_noise / flux
        chance = self.completeness(magnitude) if self.completeness else np.ones(count)
        columns |= {"m": magnitude, "w": 1 / chance}
        if self.clustered:
            chance = chance * cube_values(ra, dec, distance, rng)
        kept = rng.random(count) < chance
        return {name: values[kept] for name, values in columns.items()}

    def survey(self, **keys):
        columns = {"ra": "ra", "dec": "dec", "redshift": "z", "magnitude": "m", "weight": "w"}
        own_k = {"polynomial_columns": ["k0", "k1"]}
        defaults = {
            "columns": columns | ({"magnitude_error": "error"} if self._is_noisy else {}),
            "limits": {"magnitude": self.limits, "redshift": self.redshift},
            "footprint": {"boxes": [{"ra": [0, 60], "dec": [0, DEC_MAX]}]},
            "k_correction": own_k if self.k_spread else {"polynomial": [0, K_SLOPE]},
            "skip_checks": ["flux_limit", "empty_footprint"],
        }
        return describe(**defaults | keys)

    def sample(self, seed=1, **keys):
        return make_sample(self.catalogue(seed), self.survey(**keys))

    def mean_in_bins(self, lower, upper):
        """The true φ per dex, averaged between edges in −0.4 M."""
        x = np.linspace(lower, upper, 401)
        return 2.5 * self.phi_star * schechter(-1.25 * (x[1:] + x[:-1])).mean(axis=0)

    def selection_function(self, redshift):
        """The true density of galaxies between both flux limits."""
        modulus = FlatLambdaCDM(H0=100, Om0=0.3).distmod(redshift).value
        offset = modulus + (K_SLOPE - self.Q) * redshift
        step = MAGNITUDES[1] - MAGNITUDES[0]
        brighter = np.cumsum(self.phi_star * schechter(MAGNITUDES) * step)
        bright, faint = (
            np.interp((limit or -99) - offset, MAGNITUDES + step / 2, brighter)
            for limit in self.limits
        )
        return (1 + redshift) ** self.P * (faint - bright)


@dataclass(frozen=True)
class ClusteredField(Mock):
    """A field from phistar's own simulator, whose structure is larger than a jackknife region."""

    phi_star: float = 0.01
    redshift: tuple[float, float] = (0.01, 0.2)
    sides: tuple[float, float] = (16, 10)
    r0: float = 5.0

    def survey(self, **keys):
        function = {"alpha": ALPHA, "M_star": M_STAR, "log_phi_star": np.log10(self.phi_star)}
        simulation = {
            "luminosity_function": {"model": "schechter", **function},
            "clustering": {"r0": self.r0, "velocity_dispersion": 250},
        }
        box = {"ra": [0, self.sides[0]], "dec": [0, self.sides[1]]}
        return super().survey(footprint={"boxes": [box]}, simulation=simulation, **keys)

    def catalogue(self, seed):
        return mock_catalogue(self.survey(), np.random.default_rng(seed))


def cube_values(ra, dec, distance, rng):
    ra, dec = np.radians([ra, dec])
    position = distance * np.array(
        [np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]
    )
    cube = (position / CELL + rng.random((3, 1))).astype(int)
    return rng.random(cube.max(axis=1) + 1)[tuple(cube)]
