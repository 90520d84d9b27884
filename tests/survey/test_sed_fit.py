import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from kcorrect.kcorrect import Kcorrect

from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.survey import describe, make_sample, select, select_population
from phistar.survey.cosmology import REDSHIFTS
from phistar.survey.sed_fit import fit_seds

BANDS = [f"sdss_{band}0" for band in "ugriz"]


def survey(bands=BANDS):
    photometry = {band: {"magnitude": band, "error": 0.02} for band in bands}
    return describe(
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "sdss_r0"},
        limits={"magnitude": [None, 19], "redshift": [0.01, 0.4]},
        footprint={"boxes": [{"ra": [0, 1], "dec": [0, 1]}]},
        skip_checks=["flux_limit"],  # all of its galaxies have one magnitude
        k_correction={
            "pivot": 0.1,
            "poor_fit": "sed_chi2 >= 10",
            "sed_fit": {"band": "sdss_r0", "blue_band": bands[1], "photometry": photometry},
        },
    )


def test_k_follows_kcorrect_and_poor_fits_take_the_mean():
    rng = np.random.default_rng(0)
    templates = Kcorrect(responses=BANDS, redshift_range=[0, 0.5], nredshift=60)
    z = rng.uniform(0.02, 0.38, 40)
    mixture = rng.dirichlet(np.ones(5), 40) / templates.Amatrix(0.1)[2]
    magnitude = -2.5 * np.log10(templates.reconstruct(redshift=z, coeffs=mixture))
    magnitude += 18.99 - magnitude[:, [2]]
    magnitude[0, 3] += 1  # a poor fit
    magnitude[1, [0, 1, 4]] = -9999  # too few bands
    magnitude[2, 0] = 99  # four bands are enough
    position = {"RA": rng.random(40), "DEC": rng.random(40), "Z": z}
    sample = make_sample(position | dict(zip(BANDS, magnitude.T, strict=True)), survey())

    expected = templates.kcorrect(redshift=z, coeffs=mixture, band_shift=0.1)[:, 2]
    found = sample.selection.k_correction(z, sample.k_coefficients)
    np.testing.assert_allclose(found[2:], expected[2:], atol=0.02)
    mean = sample.k_coefficients[2:].mean(axis=0)
    np.testing.assert_allclose(sample.k_coefficients[:2], [mean, mean])


@pytest.mark.system
def test_other_bands_and_masses_come_from_the_fit():
    rng = np.random.default_rng(0)
    templates = Kcorrect(responses=BANDS, redshift_range=[0, 0.5], nredshift=60)
    z, mixture = (
        rng.uniform(0.02, 0.38, 40),
        rng.dirichlet(np.ones(5), 40) / templates.Amatrix(0.1)[2],
    )
    mixture *= 10 ** (-0.4 * 18.9) / templates.reconstruct(redshift=z, coeffs=mixture)[:, [2]]
    magnitude = -2.5 * np.log10(templates.reconstruct(redshift=z, coeffs=mixture))
    table = {"RA": rng.random(40), "DEC": rng.random(40), "Z": z} | dict(
        zip(BANDS, magnitude.T, strict=True)
    )
    whole, cosmology = select(table, survey()), FlatLambdaCDM(100, 0.3)

    k = templates.kcorrect(redshift=z, coeffs=mixture, band_shift=0.1)[:, 1]
    for keys in ({"band": "g"}, {"band": {"name": "sdss_g0"}}, {"magnitude": "sdss_g0"}):
        found = (
            -2.5
            * select_population(whole.rows, whole.sample, skip_checks=["flux_limit"], **keys)[
                1
            ].log_luminosity
        )
        np.testing.assert_allclose(
            found, magnitude[:, 1] - cosmology.distmod(z).value - k, atol=0.02
        )
    templates.cosmo = cosmology
    masses = templates.derived(redshift=z, coeffs=mixture)["mremain"]
    assert np.median(whole.rows.numbers("sed_stellar_mass") / masses) == pytest.approx(1, abs=0.02)

    keys = survey().model_dump(exclude_defaults=True)
    keys["k_correction"]["sed_fit"]["band"] = "sdss_i0"
    with pytest.raises(PhistarError, match="more like sdss_r0"):
        select(table, describe(**keys))


@pytest.mark.system
def test_k_follows_kcorrect_at_every_redshift_of_a_deep_survey():
    """In the z band, through whose edges Hα and [O III] pass."""
    band, bands, rng = "sdss_z0", BANDS[2:], np.random.default_rng(1)
    templates = Kcorrect(responses=bands)
    z = rng.uniform(0.05, 1.45, 200)
    mixture = rng.dirichlet(np.full(5, 0.3), 200) / templates.Amatrix(0.1)[0]
    maggies = templates.reconstruct(redshift=z, coeffs=mixture)
    rows = dict(zip(bands, -2.5 * np.log10(maggies.T), strict=True))
    keys = survey(bands).model_dump(exclude_defaults=True)
    keys["limits"]["redshift"], keys["k_correction"]["sed_fit"]["band"] = (0.01, 1.5), band
    curves = fit_seds(rows | {"RA": z, "DEC": z, "Z": z}, describe(**keys)).curves

    ivar = (0.4 * np.log(10) * 0.02 * maggies) ** -2
    fitted = templates.fit_coeffs(redshift=z, maggies=maggies, ivar=ivar)
    for redshift in (z, *np.linspace(0.02, 1.49, 10)[:, None] + 0 * z):
        expected = templates.kcorrect(redshift=redshift, coeffs=fitted, band_shift=0.1)
        basis = np.column_stack([np.interp(redshift, REDSHIFTS, each) for each in curves.basis.T])
        found = (basis * curves.coefficients).sum(axis=1)
        np.testing.assert_allclose(found, expected[:, bands.index(band)], atol=0.01)


def test_an_unknown_filter_is_named():
    rows = Catalogue({name: np.full(3, 0.1) for name in ("RA", "DEC", "Z")})
    with pytest.raises(
        PhistarError, match=r"no kcorrect filter 'sdss_uu0'\. Did you mean 'sdss_u0'"
    ):
        fit_seds(rows, survey(["sdss_uu0", *BANDS[1:]]))
