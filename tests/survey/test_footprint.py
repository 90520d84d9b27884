import numpy as np
import pytest
from astropy import units
from astropy.coordinates import BarycentricMeanEcliptic, SkyCoord
from astropy.table import Table
from astropy_healpix import HEALPix

from phistar.errors import PhistarError
from phistar.settings.sky import FootprintSettings
from phistar.survey import make_footprint
from phistar.survey.footprint import SQUARE_DEGREES
from phistar.survey.frames import convert, redshift_in_frame


def footprint(**keys):
    return make_footprint(FootprintSettings.model_validate(keys))


def whole_sky(count, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 360, count), np.degrees(np.arcsin(rng.uniform(-1, 1, count)))


def box_area(width, south, north):
    return np.radians(width) * (np.sin(np.radians(north)) - np.sin(np.radians(south)))


@pytest.mark.parametrize(
    ("keys", "area"),
    [
        ({"boxes": [{"ra": [350, 10], "dec": [30, 40]}]}, box_area(20, 30, 40)),
        ({"boxes": [{"ra": [-10, 10], "dec": [30, 40]}]}, box_area(20, 30, 40)),
        ({"boxes": [{"ra": [0, 360], "dec": [60, 90]}]}, box_area(360, 60, 90)),
        (
            {"boxes": [{"ra": [0, 20], "dec": [0, 5]}, {"ra": [10, 30], "dec": [0, 5]}]},
            box_area(30, 0, 5),
        ),
        (
            {"holes": [{"glat": [-5, 5]}, {"glon": [330, 30], "glat": [-8, 8]}]},
            4 * np.pi - box_area(300, -5, 5) - box_area(60, -8, 8),
        ),
    ],
)
def test_areas_are_exact(keys, area):
    assert footprint(**keys).area == pytest.approx(area, rel=1e-12)


@pytest.mark.parametrize(
    ("frame", "oracle"),
    [("galactic", "galactic"), ("ecliptic_b1950", BarycentricMeanEcliptic(equinox="B1950"))],
)
def test_frames_match_astropy(frame, oracle):
    ra, dec = whole_sky(200)
    expected = SkyCoord(ra, dec, unit="deg").transform_to(oracle).spherical
    ours = SkyCoord(*convert(ra, dec, "icrs", frame), unit="deg")
    assert ours.separation(SkyCoord(expected.lon, expected.lat)).arcsec.max() < 0.1


def test_redshift_frames_toward_their_apexes():
    apexes = SkyCoord([90, 264.021], [0, 48.253], unit="deg", frame="galactic").icrs
    where = np.zeros(2), apexes.ra.deg, apexes.dec.deg
    assert redshift_in_frame(*where, "local_group")[0] * 299792.458 == pytest.approx(300)
    assert redshift_in_frame(*where, "cmb")[1] * 299792.458 == pytest.approx(369.82, abs=0.5)


@pytest.mark.parametrize("seed", range(4))
def test_area_membership_and_draws_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    west, south = rng.uniform(0, 360), rng.uniform(-90, 0)
    box = {"ra": [west, (west + 200) % 360], "dec": [south, south + 90]}
    sky = footprint(boxes=[box], holes=[{"glat": [-15, 15]}])
    ra, dec = whole_sky(100_000, seed)
    inside = ((ra - west) % 360 < 200) & (dec > south) & (dec < south + 90)
    inside &= np.abs(SkyCoord(ra, dec, unit="deg").galactic.b.deg) > 15
    assert np.mean(sky.contains(ra, dec) != inside) < 1e-4
    assert sky.area == pytest.approx(4 * np.pi * inside.mean(), rel=0.03)
    drawn = sky.draw(20_000, rng)
    assert sky.contains(*drawn).all()
    assert drawn[1].mean() == pytest.approx(dec[inside].mean(), abs=0.8)


@pytest.mark.parametrize("ordering", ["RING", "NESTED"])
def test_a_healpix_map_gives_area_and_density(tmp_path, ordering):
    grid = HEALPix(32, order=ordering.lower())
    lon, lat = (angle.deg for angle in grid.healpix_to_lonlat(np.arange(grid.npix)))
    covered = (np.abs(lat) < 10) & ((lon < 20) | (lon > 340))
    values = np.where(covered, np.where(lat > 0, 1, 0.5), -1.6375e30)
    Table({"T": values.reshape(-1, 1024)}, meta={"NSIDE": 32, "ORDERING": ordering}).write(
        tmp_path / "map.fits"
    )
    sky = footprint(healpix={"file": tmp_path / "map.fits", "frame": "icrs"})
    pixel = grid.pixel_area.to_value("sr")
    assert sky.area == pytest.approx(covered.sum() * pixel, rel=2e-3)
    assert sky.effective_area == pytest.approx(values[covered].sum() * pixel, rel=2e-3)
    ra, dec = sky.draw(20_000, np.random.default_rng(0))
    drawn = values[grid.lonlat_to_healpix(ra * units.deg, dec * units.deg)]
    assert np.mean(drawn == 1) == pytest.approx(
        np.sum(values == 1) / values[covered].sum(), abs=0.015
    )


def test_a_users_randoms_trace_the_footprint(tmp_path):
    box = footprint(boxes=[{"ra": [350, 10], "dec": [0, 5]}])
    rng = np.random.default_rng(0)
    Table(box.draw(20_000, rng), names=["RA", "DEC"]).write(tmp_path / "randoms.fits")
    sky = footprint(randoms={"file": tmp_path / "randoms.fits"}, area="99.87 deg2")
    assert sky.area * SQUARE_DEGREES == pytest.approx(99.87)
    assert sky.contains(np.array([355.0, 20]), np.array([2.0, 2])).tolist() == [True, False]
    assert box.contains(*sky.draw(50_000, rng)).all()


def test_the_pscz_mask_leaves_its_known_area(data_folder):
    holes = {"file": data_folder / "iras/pscz_holes.rect", "frame": "ecliptic_b1950"}
    assert footprint(hole_files=[holes]).area == pytest.approx(9.06, abs=0.005)


def test_a_footprint_that_is_all_holes_is_refused():
    with pytest.raises(PhistarError, match="leave nothing"):
        footprint(boxes=[{"dec": [0, 5]}], holes=[{"dec": [-1, 6]}])
