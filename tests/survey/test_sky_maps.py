"""HEALPix maps, healsparse maps and MOCs as footprints, and the masks that are refused by name."""

import gzip
import pickle
import sys
import tracemalloc

import numpy as np
import pytest
from astropy import units
from astropy.coordinates import BarycentricMeanEcliptic, SkyCoord
from astropy.io import fits
from astropy.table import Table
from astropy_healpix import HEALPix
from mocpy import MOC, TimeMOC

from phistar.errors import PhistarError
from phistar.survey import describe, make_footprint
from phistar.survey.completeness import sky_completeness

FIELDS = [(0, 0), (53, -28), (150, 2), (189, 62), (270, 89.9)]
NSIDE = 4096
PIXEL = 4 * np.pi / (12 * NSIDE**2)
GRID = HEALPix(NSIDE, order="nested")


def footprint(**keys):
    return make_footprint(describe(footprint=keys).footprint)


def pixels_at(ra, dec, grid=GRID):
    return grid.lonlat_to_healpix(ra * units.deg, dec * units.deg)


def write_partial(path, pixels, values, **header):
    meta = {"NSIDE": NSIDE, "ORDERING": "NESTED", "INDXSCHM": "EXPLICIT"} | header
    Table({"PIXEL": pixels, "SIGNAL": values}, meta=meta).write(path)
    return path


@pytest.fixture(scope="module")
def pixels():
    """Five fields, of 2 deg² in all."""
    cones = [GRID.cone_search_lonlat(*centre * units.deg, 0.35 * units.deg) for centre in FIELDS]
    return np.concatenate(cones)


def assert_is_made_of(sky, pixels, values):
    assert sky.area == pytest.approx(len(pixels) * PIXEL, rel=1e-12)
    assert sky.effective_area == pytest.approx(values.sum() * PIXEL, rel=1e-12)
    centres = (angle.deg for angle in GRID.healpix_to_lonlat(pixels))
    assert np.array_equal(sky.completeness(*centres), values)
    ra, dec = sky.draw(20_000, np.random.default_rng(0))
    assert np.isin(pixels_at(ra, dec), pixels).all()
    share = values[values == 1].sum() / values.sum()
    assert np.isin(pixels_at(ra, dec), pixels[values == 1]).mean() == pytest.approx(
        share, abs=0.015
    )
    assert np.bincount(sky.regions(8).label(ra, dec)) == pytest.approx(2500, rel=0.08)


@pytest.mark.parametrize("ordering", ["NESTED", "RING"])
def test_small_fields_have_the_area_of_their_pixels(tmp_path, pixels, ordering):
    values = np.where(np.arange(len(pixels)) < 3000, 0.5, 1)
    listed = pixels if ordering == "NESTED" else GRID.nested_to_ring(pixels)
    file = write_partial(tmp_path / "map.fits", listed, values, ORDERING=ordering)
    tracemalloc.start()
    sky = footprint(healpix={"file": file, "frame": "icrs"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6 and len(pickle.dumps(sky)) < 1e5
    assert_is_made_of(sky, pixels, values)


@pytest.mark.parametrize("kind", ["float", "bool", "packed", "hdf5"])
def test_a_healsparse_map(tmp_path, pixels, kind):
    healsparse = pytest.importorskip("healsparse")
    is_flag = kind in ("bool", "packed")
    values = np.where(np.arange(len(pixels)) < 3000, 1 if is_flag else 0.5, 1.0)
    dtype = np.bool_ if is_flag else np.float32
    stored = healsparse.HealSparseMap.make_empty(32, NSIDE, dtype, bit_packed=kind == "packed")
    stored[pixels] = values.astype(dtype)
    stored.write(str(tmp_path / "map.hsp"), format="hdf5" if kind == "hdf5" else "fits")
    assert_is_made_of(footprint(healpix={"file": tmp_path / "map.hsp"}), pixels, values)


@pytest.mark.parametrize("form", ["fits", "version 1", "gzip", "json", "ascii"])
def test_a_moc(tmp_path, pixels, form):
    moc, file = MOC.from_healpix_cells(pixels, 12, max_depth=12), tmp_path / "moc"
    moc.save(
        file,
        format=form if form in ("json", "ascii") else "fits",
        v1_compatible=form == "version 1",
    )
    if form == "gzip":
        file.write_bytes(gzip.compress(file.read_bytes()))
    assert describe(footprint={"moc": {"file": file}}).paths() == [file]
    assert_is_made_of(footprint(moc={"file": file}), pixels, np.ones(len(pixels)))


def test_a_moc_of_the_deepest_order_mixes_large_and_tiny_cells(tmp_path):
    (tmp_path / "moc.txt").write_text("0/11 1/0 29/1000000000000000000")
    sky = footprint(moc={"file": tmp_path / "moc.txt"})
    assert sky.area == pytest.approx(4 * np.pi * 5 / 48, rel=1e-12)
    drawn = pixels_at(*sky.draw(20_000, np.random.default_rng(0)), HEALPix(2, order="nested"))
    assert np.bincount(drawn)[[0, 44, 45, 46, 47]] == pytest.approx(4000, rel=0.06)


@pytest.mark.parametrize("pixel", [0, 4])
def test_randoms_are_uniform_within_a_pixel(tmp_path, pixel):
    file = write_partial(tmp_path / "map.fits", [pixel], [1.0], NSIDE=1, COORDSYS="C")
    ra, dec = footprint(healpix={"file": file}).draw(64_000, np.random.default_rng(0))
    counts = np.bincount(pixels_at(ra, dec, HEALPix(4, order="nested")) - 16 * pixel)
    assert counts == pytest.approx(np.full(16, 4000), rel=0.06)


def test_boxes_and_holes_narrow_a_map(tmp_path, pixels):
    file = write_partial(tmp_path / "map.fits", pixels, np.full(len(pixels), 0.5))
    sky = footprint(
        healpix={"file": file, "frame": "icrs"},
        boxes=[{"dec": [-10, 70]}],
        holes=[{"ra": [100, 160]}],
    )
    ra, dec = (angle.deg for angle in GRID.healpix_to_lonlat(pixels))
    kept = np.count_nonzero((dec > -10) & (dec < 70) & ((ra < 100) | (ra > 160)))
    assert (sky.area, 2 * sky.effective_area) == pytest.approx([kept * PIXEL] * 2, rel=1e-4)
    with pytest.raises(PhistarError, match="zero all over"):
        footprint(healpix={"file": file, "frame": "icrs"}, boxes=[{"dec": [-80, -70]}])


def test_an_ecliptic_map_is_not_taken_as_equatorial(tmp_path, pixels):
    file = write_partial(tmp_path / "map.fits", pixels, np.ones(len(pixels)), COORDSYS="E")
    with pytest.raises(PhistarError, match="in the ecliptic frame, not icrs"):
        footprint(healpix={"file": file, "frame": "icrs"})
    centres = SkyCoord(*np.transpose(FIELDS), unit="deg", frame=BarycentricMeanEcliptic()).icrs
    sky = footprint(healpix={"file": file})
    assert sky.contains(centres.ra.deg, centres.dec.deg).all()
    drawn = SkyCoord(*sky.draw(500, np.random.default_rng(0)), unit="deg")
    assert drawn[:, None].separation(centres).deg.min(axis=1).max() < 0.4


def test_equatorial_is_not_taken_as_ecliptic(tmp_path):
    file = write_partial(tmp_path / "map.fits", [0], [1.0], COORDSYS="EQUATORIAL")
    assert footprint(healpix={"file": file}).maps[0].frame == "icrs"


def test_measured_completeness_is_sparse_and_one_without_targets():
    ra, dec = np.array([10.0, 10, 10, 10, 200]), np.array([5.0, 5, 5, 5, -40])
    measured = sky_completeness(1024, ra, dec, np.array([1.0, 0, 1, 1, 0]))
    assert len(measured.values) == 5
    found = measured.at(np.array([10, 200, 90, np.nan]), np.array([5.0, -40, 0, 0]))
    assert found.tolist() == [0.75, 0, 1, 0]


POLYGONS = "1 polygons\npolygon 0 ( 2 caps, 1 weight, 0.1 str):\n 0 0 -1 1\n 0 1 0 0.5\n"
MASKS = {
    "a mangle polygon file": lambda path: path.write_text(POLYGONS),
    "a mangle polygon file in FITS": lambda path: Table({"XCAPS": [1.0]}).write(path),
    "a DS9 region file": lambda path: path.write_text('fk5\ncircle(150.1,2.2,30")\n'),
    "an STC-S region": lambda path: path.write_text("Circle ICRS 147.6 69.9 0.4"),
    "a FITS image": lambda path: fits.writeto(path, np.ones((4, 4))),
    "a FITS table without NSIDE": lambda path: Table({"RA": [1.0]}).write(path),
    "a multi-order map": lambda path: Table(
        {"UNIQ": [4], "PROB": [0.5]}, meta={"ORDERING": "NUNIQ"}
    ).write(path),
}


@pytest.mark.parametrize("key", ["healpix", "moc", "hole_files"])
@pytest.mark.parametrize("kind", MASKS)
def test_any_other_mask_is_named(tmp_path, key, kind):
    MASKS[kind](tmp_path / "mask.fits")
    source = {"file": tmp_path / "mask.fits", "frame": "icrs"}
    with pytest.raises(PhistarError, match=f"mask.fits is {kind}"):
        footprint(**{key: [source] if key == "hole_files" else source})


@pytest.mark.parametrize(
    ("listed", "values", "header", "cause"),
    [
        ([0], [1.0], {"COORDSYS": ""}, "states no COORDSYS"),
        ([0], [24.5], {}, "from 0 to 1, not to 24.5"),
        ([0], [0.0], {}, "covers none of the sky"),
        ([3, 3], [1.0, 1], {}, "must be distinct"),
        ([12], [1.0], {"NSIDE": 1}, "from 0 to 11"),
    ],
)
def test_a_faulty_map_is_refused(tmp_path, listed, values, header, cause):
    file = write_partial(tmp_path / "map.fits", listed, values, **{"COORDSYS": "C"} | header)
    with pytest.raises(PhistarError, match=cause):
        footprint(healpix={"file": file})


def test_a_moc_that_is_cut_short_or_of_time_is_refused(tmp_path, pixels):
    short, time = tmp_path / "short.fits", tmp_path / "time.fits"
    MOC.from_healpix_cells(pixels, 12, max_depth=12).save(short)
    short.write_bytes(short.read_bytes()[:6000])
    TimeMOC.from_string("31/1 32/4").save(time)
    for file, cause in ((short, "cut short"), (time, "cannot be read as a MOC")):
        with pytest.raises(PhistarError, match=cause):
            footprint(moc={"file": file})


def test_without_healsparse_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    fits.writeto(tmp_path / "map.hsp", np.ones(4), fits.Header({"PIXTYPE": "HEALSPARSE"}))
    monkeypatch.setitem(sys.modules, "healsparse", None)
    with pytest.raises(PhistarError, match="pip install healsparse"):
        footprint(healpix={"file": tmp_path / "map.hsp"})
