"""Clustered surveys with more than one sharp limit, or of another quantity than their band's.

Only the positions come from phistar's simulator. Each galaxy's fluxes are worked out here, with
astropy's distances, and the survey's own cuts then select it.
"""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from astropy import constants, units
from astropy.cosmology import FlatLambdaCDM
from tests.studies.luminosity_mocks import cube_values

from phistar.settings.simulation import SimulationSettings
from phistar.settings.sky import FootprintSettings
from phistar.simulate.laws import Euclidean
from phistar.simulate.universe import draw_positions, draw_universe
from phistar.survey import describe, make_footprint, make_sample

COSMOLOGY = FlatLambdaCDM(H0=100, Om0=0.3)
COLUMNS = {"ra": "ra", "dec": "dec", "redshift": "z", "magnitude": "m"}
_REDSHIFTS = np.geomspace(1e-4, 5, 4000)
_MODULI = COSMOLOGY.distmod(_REDSHIFTS).value


def distance_modulus(z):
    return np.interp(np.log(z), np.log(_REDSHIFTS), _MODULI)


def box(west, east, south, north):
    return {"boxes": [{"ra": [west, east], "dec": [south, north]}]}


@dataclass(frozen=True)
class Case:
    """Galaxies whose x, which is −0.4 M or a logarithm, follows a Schechter function."""

    phi_star: float = 0.01
    clustered: bool = True
    P: float = 0.0

    alpha, log_star = -1.3, 8.2
    redshift = (0.005, 0.2)
    space = COSMOLOGY
    footprint = box(0, 16, 0, 10)
    bins = (7.2, 7.6, 8.0, 8.4, 8.8)
    """Edges in x, of which the first and the last bin are reported."""

    def regions(self):
        """Footprints that do not overlap, each with the least x that could be seen against z."""
        return [(self.footprint, lambda z: 0.4 * (distance_modulus(z) - 17.5))]

    def observe(self, columns, x, rng):
        """Add the measured columns, and return which galaxies the catalogue holds."""
        raise NotImplementedError

    def keys(self):
        raise NotImplementedError

    def above(self, x):
        """The true number density above each x."""
        return np.interp(x, *self._cumulative())

    def mean_in_bins(self, edges):
        return -np.diff(self.above(edges)) / np.diff(edges)

    def catalogue(self, seed):
        rng = np.random.default_rng(seed)
        clustering = {"r0": 5, "velocity_dispersion": 250, "depth": min(self.redshift[1], 0.3)}
        # The simulator asks for a luminosity function, which positions do not use.
        unused = {"model": "schechter", "alpha": -1, "M_star": -20, "log_phi_star": -2}
        settings = SimulationSettings(
            luminosity_function=unused, clustering=clustering if self.clustered else None
        )
        regions = [
            (make_footprint(FootprintSettings(**sky)), least) for sky, least in self.regions()
        ]
        universe = draw_universe(settings, self.space, self.redshift, regions[0][0], rng)
        parts, (grid, above) = [], self._cumulative()
        for footprint, least in regions:
            density = self.above(least(universe.redshift)) * (1 + universe.redshift) ** self.P
            ra, dec, z = draw_positions(universe.seen_in(footprint), density, 1.0, rng)
            x = np.interp(rng.random(len(z)) * self.above(least(z)), above[::-1], grid[::-1])
            parts.append([ra, dec, z, x])
        ra, dec, z, x = np.hstack(parts)
        columns = {"ra": ra, "dec": dec, "z": z, "x": x}
        kept = self.observe(columns, x, rng)
        return {name: values[kept] for name, values in columns.items()}

    def survey(self, **keys):
        defaults = {
            "columns": COLUMNS,
            "limits": {"magnitude": [None, 17.5], "redshift": self.redshift},
            "footprint": self.footprint,
            "k_correction": {"polynomial": [0, 1.1]},
        }
        return describe(**defaults | self.keys() | keys)

    def sample(self, seed=1, **keys):
        return make_sample(self.catalogue(seed), self.survey(**keys))

    def _cumulative(self):
        grid = self.log_star + np.linspace(-6, 2, 4001)
        ratio = 10 ** ((grid[1:] + grid[:-1]) / 2 - self.log_star)
        in_cell = np.log(10) * ratio ** (1 + self.alpha) * np.exp(-ratio) * np.diff(grid)
        return grid, self.phi_star * np.r_[np.cumsum(in_cell[::-1])[::-1], 0]


@dataclass(frozen=True)
class Masses(Case):
    """M/L and the slope of K(z) both rise with mass, which is measured with errors."""

    error: float = 0.2
    log_star = 10.6
    bins = (9.0, 9.4, 10.2, 11.0, 11.4)

    def regions(self):
        # 0.45 dex is 4.5 times the scatter in M/L.
        return [
            (self.footprint, lambda z: 10.6 + (0.4 * (distance_modulus(z) - 17.5) - 8.65) / 0.8)
        ]

    def observe(self, columns, x, rng):
        z, mass_to_light = columns["z"], 0.2 * (x - 10.6) + rng.normal(0, 0.1, len(x))
        slope = np.where(mass_to_light > -0.1, 2.0, 0.5)
        m = -20.5 - 2.5 * (x - 10.6 - mass_to_light) + distance_modulus(z) + slope * z
        error = np.full(len(x), self.error)
        columns |= {"m": m, "k0": 0 * z, "k1": slope, "mass": rng.normal(x, error), "error": error}
        return m < 17.5

    def keys(self):
        quantity = {"column": "mass", "log": True, "unit": "solMass"}
        return {
            "quantity": quantity | ({"error": "error"} if self.error else {}),
            "k_correction": {"polynomial_columns": ["k0", "k1"]},
        }


@dataclass(frozen=True)
class Fields(Case):
    """A wide field, a medium one inside it, and a deep one apart."""

    redshift = (0.005, 0.3)
    fields = (
        ("wide", box(0, 40, 0, 10), 16.3),
        ("medium", box(10, 18, 2, 7), 17.8),
        ("deep", box(60, 62, 0, 2), 19.5),
    )

    def regions(self):
        skies = [sky for _, sky, _ in self.fields]
        skies[0] = skies[0] | {"holes": skies[1]["boxes"]}
        return [
            (sky, lambda z, limit=limit: 0.4 * (distance_modulus(z) + 1.1 * z - limit))
            for sky, (*_, limit) in zip(skies, self.fields, strict=True)
        ]

    def observe(self, columns, x, rng):
        columns["m"] = -2.5 * x + distance_modulus(columns["z"]) + 1.1 * columns["z"]
        return np.ones(len(x), dtype=bool)

    def keys(self):
        fields = {
            name: {"footprint": sky, "limits": {"magnitude": [None, limit]}}
            for name, sky, limit in self.fields
        }
        return {"fields": fields, "footprint": None}


@dataclass(frozen=True)
class TwoBands(Case):
    """A second limit in a bluer band, in which luminous galaxies are relatively faint."""

    def observe(self, columns, x, rng):
        z = columns["z"]
        m = -2.5 * x + distance_modulus(z) + 1.1 * z
        colour = 0.8 + 0.4 * (x - self.log_star) + rng.normal(0, 0.2, len(x))
        columns |= {"m": m, "b": m + colour + 1.5 * z}
        return (m < 17.5) & (columns["b"] < 18.3)

    def keys(self):
        blue = {"magnitude": "b", "limits": [None, 18.3], "k_correction": {"polynomial": [0, 2.6]}}
        return {"other_limits": [blue]}


@dataclass(frozen=True)
class LineWidths(Case):
    """An H I survey in Euclidean space, whose flux limit rises with the width of the line."""

    phi_star: float = 0.015
    log_star = 9.6
    space = Euclidean(100)
    redshift = (2 / 2997.92458, 140 / 2997.92458)
    footprint = box(0, 90, 0, 20)
    bins = (7.8, 8.2, 9.0, 9.8, 10.2)

    def regions(self):
        return [(self.footprint, lambda z: np.log10(2.356e5 * (2997.92458 * z) ** 2 * 0.27))]

    def observe(self, columns, x, rng):
        distance = 2997.92458 * columns["z"]
        width = np.maximum(10 ** rng.normal(2.4 + 0.3 * (x - self.log_star), 0.15), 20)
        flux = 10**x / (2.356e5 * distance**2)
        columns |= {"D": distance, "W": width, "S": flux}
        return flux > np.maximum(0.062 * np.sqrt(width), 0.0035 * width)

    def keys(self):
        measured = {
            "distance": {"name": "D", "unit": "Mpc"},
            "flux": {"name": "S", "unit": "Jy km/s"},
        }
        limit = {"column": "max(0.062 * sqrt(W), 0.0035 * W)"}
        return {
            "columns": {"ra": "ra", "dec": "dec"} | measured,
            "limits": {"flux": [limit, None], "distance": [2, 140]},
            "quantity": {"column": "2.356e5 * D**2 * S", "unit": "solMass"},
            "k_correction": "none",
        }


def chance_of_detection(z, m):
    """It falls off over a magnitude, at a depth that changes with z, and dips at z = 0.08."""
    dip = 1 - 0.5 * np.exp(-0.5 * ((z - 0.08) / 0.015) ** 2)
    return dip / (1 + np.exp(np.minimum((m - 17.6 + 3 * z) / 0.2, 50))) * (m <= 18.5)


@cache
def _detection_file():
    folder = tempfile.TemporaryDirectory()
    z, m = np.meshgrid(np.linspace(0, 0.2, 81), np.r_[0, np.linspace(14, 18.5, 91)])
    rows = np.column_stack([z.ravel(), m.ravel(), chance_of_detection(z, m).ravel()])
    np.savetxt(Path(folder.name, "p.csv"), rows, delimiter=",", header="z,m,p", comments="")
    return folder


@dataclass(frozen=True)
class Detected(Case):
    """No sharp limit, but a table of the probability of detection."""

    def regions(self):
        return [(self.footprint, lambda z: 0.4 * (distance_modulus(z) - 18.5))]

    def observe(self, columns, x, rng):
        columns["m"] = -2.5 * x + distance_modulus(columns["z"]) + 1.1 * columns["z"]
        return rng.random(len(x)) < chance_of_detection(columns["z"], columns["m"])

    def keys(self):
        file = str(Path(_detection_file().name, "p.csv"))
        table = {"file": file, "redshift": "z", "magnitude": "m", "probability": "p"}
        return {"limits": {"redshift": self.redshift}, "completeness": {"detection": table}}


@dataclass(frozen=True)
class Submillimetre(Case):
    """At 850 µm with S_ν ∝ ν³, galaxies brighten beyond z = 1.1. Cubes of 20 Mpc cluster them."""

    phi_star: float = 5e-4
    clustered: bool = False
    cubes: bool = True
    log_star = 8.6
    redshift = (0.02, 4.0)
    footprint = box(0, 1, 0, 1)
    bins = (7.8, 8.2, 8.6, 8.8, 9.2)

    def _modulus(self, z):
        """log νL_ν − log(S / Jy)."""
        at_ten_parsecs = (
            4 * np.pi * (10 * units.pc) ** 2 * units.Jy * constants.c / (850 * units.um)
        )
        return (
            np.log10(at_ten_parsecs.to_value("Lsun"))
            + 0.4 * distance_modulus(z)
            - 4 * np.log10(1 + z)
        )

    def regions(self):
        once = (self.footprint, lambda z: self._modulus(z) - 3)
        return [once] * (1 + self.cubes)  # the cubes keep half

    def observe(self, columns, x, rng):
        z = columns["z"]
        columns["S"] = 10 ** (x - self._modulus(z))
        distance = 10 ** (0.2 * distance_modulus(z) - 5) / (1 + z)
        chance = cube_values(columns["ra"], columns["dec"], distance, rng) if self.cubes else 1
        return rng.random(len(x)) < chance

    def keys(self):
        return {
            "band": {"wavelength": "850 um"},
            "columns": {
                "ra": "ra",
                "dec": "dec",
                "redshift": "z",
                "flux": {"name": "S", "unit": "Jy"},
            },
            "limits": {"flux": ["1 mJy", None], "redshift": self.redshift},
            "k_correction": {"spectral_index": 3},
        }


CASES = {
    "masses": Masses,
    "three fields": Fields,
    "two bands": TwoBands,
    "line widths": LineWidths,
    "detection map": Detected,
    "850 µm": Submillimetre,
}
