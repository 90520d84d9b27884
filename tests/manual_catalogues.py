"""Simulated catalogues for the manual's survey files, each with the answers that were put in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from astropy.coordinates import SkyCoord
from astropy.table import Table

from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe

SCHECHTER = {"alpha": -1.2, "M_star": -20.5, "log_phi_star": -2}
FUNCTION = {"luminosity_function": {"model": "schechter", **SCHECHTER}}
SELECTION = {"columns", "limits", "footprint", "k_correction", "band", "redshift_frame"}


@dataclass(frozen=True)
class Simulated:
    tables: dict[str, Any]
    """By the name of the file that the page reads."""
    truth: dict[str, float]
    """By path in the summary."""


def under(path, values):
    return {f"{path}.{name}": value for name, value in values.items()}


def observe(keys, simulation, rng):
    selection = {key: keys[key] for key in SELECTION & keys.keys()}
    return Table(mock_catalogue(describe(**selection, simulation=simulation), rng))


def luminosity_function(keys, rng):
    truth = under("luminosity_function.sty", SCHECHTER)
    return Simulated({"galaxies.csv": observe(keys, FUNCTION, rng)}, truth)


def mass_function(keys, rng):
    """ALFALFA's columns, to half its limit, and with detections that the page's cuts remove."""
    truth = {"alpha": -1.3, "log_x_star": 9.95, "log_phi_star": -2.8}
    strips = [(112.5, 135, 4, 16), (112.5, 135, 24, 28), (330, 75, 14, 16), (330, 75, 24, 32)]
    west, width, south, north = np.array(strips).T
    low, high = np.sin(np.radians([south, north]))
    areas = np.radians(width) * (high - low)
    step = 0.002
    log_mass = np.arange(6, 11.5, step)
    ratio = 10 ** (log_mass - truth["log_x_star"])
    phi = np.log(10) * 10 ** truth["log_phi_star"] * ratio ** (1 + truth["alpha"]) * np.exp(-ratio)
    farthest = np.minimum(np.sqrt(10**log_mass / 2.356e5 / 0.1), 220)  # for 0.1 Jy km/s
    counts = rng.poisson(phi * step * areas.sum() * farthest**3 / 3)
    log_mass, count = np.repeat(log_mass, counts), counts.sum()
    distance = np.repeat(farthest, counts) * rng.random(count) ** (1 / 3)
    strip = rng.choice(4, count, p=areas / areas.sum())
    line = np.maximum(10 ** (2.35 + 0.25 * (log_mass - 10) + rng.normal(0, 0.12, count)), 20)
    table = Table(
        {
            "AGCNr": np.arange(count),
            "RAdeg_HI": (west[strip] + width[strip] * rng.random(count)) % 360,
            "Decdeg_HI": np.degrees(np.arcsin(rng.uniform(low[strip], high[strip]))),
            "Dist": distance,
            "HIflux": 10**log_mass / 2.356e5 / distance**2,
            "W50": line,
        }
    )
    limit = 10**-1.207 * np.sqrt(line) * np.maximum(np.sqrt(line / 10**2.5), 1)
    table["HIcode"] = np.where(table["HIflux"] > 0.8 * limit, 1, 2)
    found = table[table["HIflux"] > 0.5 * limit]
    return Simulated({"a40.csv": found}, under("luminosity_function.sty", truth))


def fields(keys, rng):
    """One sky, so that the deep field's bright galaxies are in both files."""
    whole = keys["fields"]["wide"] | {"limits": keys["limits"] | {"magnitude": [None, 19.8]}}
    sky = observe(keys | whole, FUNCTION, rng)
    tables = {
        "wide.csv": sky[sky["MAG"] <= 17.7],
        "deep.csv": sky[(sky["RA"] < 2) & (abs(sky["DEC"]) < 1)],
    }
    return Simulated(tables, under("luminosity_function.sty", SCHECHTER))


def evolution(keys, rng):
    laws = {
        "luminosity_evolution": {"Q": 1.5, "pivot": 0.4},
        "density_evolution": {"P": -1, "law": "exponential", "pivot": 0.4},
    }
    inputs = SCHECHTER | {"M_star_1": -1.5, "log_phi_star_1": -0.4}
    truth = under("luminosity_function.evolving", inputs)
    truth |= under("luminosity_function.posterior", inputs)
    return Simulated({"galaxies.csv": observe(keys, FUNCTION | laws, rng)}, truth)


def bivariate(keys, rng):
    hi, h2 = np.exp(rng.multivariate_normal([21, 20], [[1, 0.7], [0.7, 1]], 400).T)
    limit = rng.lognormal(19.5, 0.3, 400)
    gas = Table({"MHI": hi, "MH2": np.maximum(h2, limit), "H2_LIMIT": (h2 < limit).astype(int)})
    return Simulated({"gas.csv": gas}, {"bivariate.hi_h2.rho": 0.7})


def clustering(keys, rng):
    simulation = {
        "clustering": {"r0": 5, "f_sigma8": 0.45, "depth": 0.1},
        "types": {"red": {}, "blue": {"bias": 0.8}},
    }
    table = observe(keys, FUNCTION | simulation, rng)
    table["G_R"] = np.where(table["type"] == "red", 0.9, 0.5)
    truth = {"red.r0": 5, "red.gamma": 1.8, "bias_ratios.red_blue.ratio": 1.25}
    return Simulated({"galaxies.csv": table}, under("clustering", truth))


def paper(keys, rng):
    """The paper's function in the columns of the RBGS. The format is told from the content."""
    published = {"alpha": 1.29, "log_L_star": 8.67, "sigma": 0.72, "C": 0.029}
    columns = {"ra": "RA", "dec": "DEC", "redshift": "Z", "flux": {"name": "S", "unit": "Jy"}}
    simulation = {"luminosity_function": {"model": "saunders", **published}}
    drawn = observe(keys | {"columns": columns}, simulation, rng)
    place = SkyCoord(drawn["RA"], drawn["DEC"], unit="deg")
    sign, *dec = place.dec.signed_dms
    table = Table([*place.ra.hms, *dec], names=["RAh", "RAm", "RAs", "DEd", "DEm", "DEs"])
    table["DE-"] = np.where(sign < 0, "-", "+")
    table["cz"], table["60F"] = drawn["Z"] * 299792.458, drawn["S"]
    table["cz"].unit, table["60F"].unit = "km/s", "Jy"
    truth = {name: published[name] for name in ("log_L_star", "sigma")}
    return Simulated({"rbgs.mrt": table}, under("luminosity_function.sty", truth))
