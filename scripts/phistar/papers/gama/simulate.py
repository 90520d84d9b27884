"""A simulated survey in the form of GAMA's public tables (Loveday et al. 2015, section 6).

Surface brightness, fibre magnitude and completeness follow the authors' simulations. Colours,
Sérsic magnitudes, stars, poor SED fits and spurious weights exercise the analysis, at the paper's
rates. The ugriz magnitudes give the right g − r, but no SED fit to them would return the simulated
K(z).
"""

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.papers.gama.archive import assemble_gama, near_brighter_star
from phistar.settings.survey import Survey
from phistar.simulate.galaxies import Galaxies, draw_galaxies, k_polynomials
from phistar.survey.completeness import imaging_completeness, redshift_success
from phistar.survey.cosmology import tabulate_distances
from phistar.survey.frames import unit_vectors
from phistar.survey.masks import make_footprint

PIVOT = 0.1
SKY_UNDER_STARS = 0.05
WILD_SERSIC_FITS = 0.003
POOR_SED_FITS = 0.033
SPURIOUS_WEIGHTS = 0.0016
NULL = -9999.0


def mock_catalogue(survey: Survey, rng: np.random.Generator) -> Catalogue:
    """Simulate `survey` as the joined catalogue that `assemble_gama` returns."""
    return assemble_gama(draw_tables(survey, rng))


def draw_tables(survey: Survey, rng: np.random.Generator) -> dict[str, Catalogue]:
    """Simulate `survey` as the tables that `assemble_gama` takes, optional ones included.

    As in the real tables, their rows differ in number and order.
    """
    galaxies, tiling = _draw_targets(survey, rng)
    count, ids = len(galaxies), tiling["CATAID"]
    stars = _draw_stars(survey, rng)

    # The steeper a galaxy's K(z), the further it lies to the red of the paper's colour cut.
    distances = tabulate_distances(survey.cosmology)
    modulus = 5 * np.log10(distances.luminosity(galaxies.redshift)) + 25
    absolute = tiling["R_PETRO"] - modulus - galaxies.k_correction
    colour = 0.15 - 0.03 * absolute + 0.35 * galaxies.k_slope
    k_g = galaxies.k_correction + 2 * colour * (galaxies.redshift - PIVOT)
    observed_colour = colour + k_g - galaxies.k_correction
    for band, reddening in zip("UGRIZ", (2.5, 1, 0, -0.45, -0.75), strict=True):
        tiling[f"{band}_MODEL"] = tiling["R_PETRO"] + reddening * observed_colour

    position = unit_vectors(galaxies.ra, galaxies.dec)
    spoiled = near_brighter_star(position, tiling["R_PETRO"], stars)
    excess = rng.normal(np.where(galaxies.k_slope > 0, 0.15, 0.05), 0.08)
    excess += spoiled * rng.laplace(0.4, 0.7, count)
    wild = rng.random(count) < WILD_SERSIC_FITS
    excess += wild * rng.choice([-1, 1], count) * (2.5 + rng.exponential(0.6, count))
    extinction = rng.uniform(0.05, 0.2, count)

    poor = rng.random(count) < POOR_SED_FITS
    polynomials = k_polynomials(survey, galaxies, terms=5, pivot=PIVOT)
    polynomials[poor, 1] = rng.normal(0, 3, poor.sum())
    k_corrections = {
        "KCORR_G": k_g,
        "KCORR_R": galaxies.k_correction,
        "CHI2": np.where(poor, 10, 0) + rng.uniform(0, 10, count),
        "PCOEFF_R": polynomials,
    }
    position_again = {name: tiling[name] for name in ("RA", "DEC", "NQ")}
    everyone, with_redshift = np.arange(count), np.flatnonzero(tiling["NQ"] >= 3)
    others: dict[str, tuple[dict[str, Floats], Integers]] = {
        "distances": ({**position_again, "Z_TONRY": galaxies.redshift}, with_redshift),
        "sersic": ({"GALMAG10RE_r": tiling["R_PETRO"] - excess + extinction}, everyone),
        "extinction": ({"A_r": extinction}, everyone),
        "k_corrections": (k_corrections, with_redshift),
    }
    tables = {
        name: Catalogue({"CATAID": ids, **columns}).subset(rng.permutation(rows))
        for name, (columns, rows) in others.items()
    }
    return {"tiling": Catalogue(tiling), **tables, "stars": stars}


def _draw_targets(survey: Survey, rng: np.random.Generator) -> tuple[Galaxies, dict[str, Floats]]:
    """The galaxies that the imaging detects, and TilingCat's columns for them."""
    curve = survey.completeness.redshift_success
    if curve is None or not curve.parameters:
        raise PhistarError(
            "simulation: GAMA's tables need completeness.redshift_success a, b and c"
        )
    galaxies = draw_galaxies(survey, rng)
    brightness = rng.normal(22.42 + 0.029 * -2.5 * galaxies.log_luminosity, 0.76)
    chance = imaging_completeness(survey.completeness, Catalogue({"R_SB": brightness}))
    detected = rng.random(len(galaxies)) < chance
    galaxies, brightness = galaxies.subset(detected), brightness[detected]
    # A bad sky level makes a few look far more diffuse than they are; the cap is for these.
    spurious = rng.random(len(galaxies)) < SPURIOUS_WEIGHTS
    brightness[spurious] = rng.uniform(25, 26, spurious.sum())

    magnitude = -2.5 * galaxies.log_flux
    fibre = rng.normal(5.84 + 0.747 * magnitude, 0.31)
    has_redshift = rng.random(len(galaxies)) < redshift_success(fibre, *curve.parameters)
    return galaxies, {
        "CATAID": 1 + np.arange(len(galaxies)),
        "RA": galaxies.ra,
        "DEC": galaxies.dec,
        "R_PETRO": magnitude,
        "FIBERMAG_R": fibre,
        "R_SB": brightness,
        "Z": np.where(has_redshift, galaxies.redshift, NULL),
        "NQ": np.where(has_redshift, 4, 1),
        "SURVEY_CLASS": np.full(len(galaxies), 6),
    }


def _draw_stars(survey: Survey, rng: np.random.Generator) -> Catalogue:
    """Stars whose haloes, of twice their isophotal radii, cover SKY_UNDER_STARS of the survey."""
    assert survey.footprint is not None
    footprint = make_footprint(survey.footprint)
    radii = np.linspace(5, 40, 100)  # arcsec
    halo = np.pi * np.mean(np.radians(2 * radii / 3600) ** 2)
    count = rng.poisson(-np.log1p(-SKY_UNDER_STARS) * footprint.area / halo)
    ra, dec = footprint.draw(count, rng)
    radius = rng.choice(radii, count)
    columns = {"RA": ra, "DEC": dec, "R": 18 - 5 * np.log10(radius), "ISOA_R": radius}
    return Catalogue(columns, {"ISOA_R": "arcsec"})
