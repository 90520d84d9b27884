"""Surveys drawn from a φ(M, z) that is written out here, with astropy's distances and volumes."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from tests.studies.selection_mocks import COLUMNS, COSMOLOGY, box, distance_modulus

from phistar.luminosity import DoublePowerLaw, Schechter
from phistar.survey import describe, make_sample

UNCHECKED = ["flux_limit", "redshift_limit", "empty_footprint"]


def schechter(M, alpha, M_star, log_phi_star):
    ratio = 10 ** (-0.4 * (M - M_star))
    return 0.4 * np.log(10) * 10**log_phi_star * ratio ** (alpha + 1) * np.exp(-ratio)


def double_power_law(M, alpha, beta, M_star, log_phi_star):
    faint, bright = (10 ** (0.4 * (slope + 1) * (M - M_star)) for slope in (alpha, beta))
    return 10**log_phi_star / (faint + bright)


def draw(phi, magnitudes, redshifts, area, rng):
    """The M and z of a Poisson sample of `phi`, in Mpc⁻³ mag⁻¹, over an `area` in deg²."""
    M, dM = np.linspace(*magnitudes, 1000, endpoint=False, retstep=True)
    z, dz = np.linspace(*redshifts, 600, endpoint=False, retstep=True)
    shells = np.diff(COSMOLOGY.comoving_volume(np.append(z, redshifts[1])).value) * area / 41252.96
    expected = phi(M[:, None] + dM / 2, z + dz / 2) * dM * shells
    row, column = np.divmod(
        np.repeat(np.arange(expected.size), rng.poisson(expected).ravel()), len(z)
    )
    return M[row] + dM * rng.random(len(row)), z[column] + dz * rng.random(len(row))


@dataclass(frozen=True)
class Agn:
    """A wide and a deep field out to z = 5. With `weighted`, faint objects are sampled sparsely."""

    richness: float = 1.0
    weighted: bool = False

    kind = DoublePowerLaw
    orders = {"M_star": 2, "log_phi_star": 1}
    redshift = (0.3, 5.0)
    truth = {
        "alpha": -1.5,
        "beta": -3.6,
        "M_star": -24.8,
        "M_star_1": -0.8,
        "M_star_2": 0.2,
        "log_phi_star": -5.6,
        "log_phi_star_1": -0.35,
    }

    def phi(self, M, z):
        true, since = self.truth, z - 2
        knee = true["M_star"] + true["M_star_1"] * since + true["M_star_2"] * since**2
        amplitude = true["log_phi_star"] + true["log_phi_star_1"] * since
        return double_power_law(M, true["alpha"], true["beta"], knee, amplitude)

    @property
    def fields(self):
        """Each one's western edge, width and height in degrees, and its limit."""
        return {"wide": (0, 20, 4, 20.0), "deep": (340, 2, 2, 23.5)}

    def catalogue(self, seed):
        rng, parts = np.random.default_rng(seed), []
        for west, width, height, limit in self.fields.values():
            area = width * np.degrees(np.sin(np.radians(height)))

            def nearly_seen(M, z, limit=limit):
                return self.richness * self.phi(M, z) * (self.apparent(M, z) < limit + 0.2)

            M, z = draw(nearly_seen, (-33, -15), self.redshift, area, rng)
            dec = np.degrees(np.arcsin(rng.uniform(0, np.sin(np.radians(height)), len(z))))
            m = self.apparent(M, z)
            weight = np.where(self.weighted & (m > limit - 1), 4.0, 1.0)
            columns = np.array([west + width * rng.random(len(z)), dec, z, m, weight])
            parts.append(columns[:, (m < limit) & (rng.random(len(z)) * weight < 1)])
        return dict(zip(("ra", "dec", "z", "m", "w"), np.hstack(parts), strict=True))

    def apparent(self, M, z):
        return M + distance_modulus(z) - 2.5 * 0.5 * np.log10(1 + z)

    def keys(self):
        fields = {
            name: {
                "footprint": box(west, west + width, 0, height),
                "limits": {"magnitude": [None, limit]},
            }
            for name, (west, width, height, limit) in self.fields.items()
        }
        return {
            "columns": COLUMNS | {"weight": "w"},
            "limits": {"redshift": list(self.redshift)},
            "fields": fields,
            "k_correction": {"spectral_index": -0.5},
            "evolution": {"pivot": 2},
        }

    def sample(self, seed=1):
        return make_sample(self.catalogue(seed), describe(**self.keys(), skip_checks=UNCHECKED))


@dataclass(frozen=True)
class LymanBreak:
    """About 60 galaxies near z = 7, with a table of detection and no positions."""

    kind, orders = Schechter, {}
    redshift, area = (6.2, 7.8), 0.0109
    truth = {"alpha": -1.9, "M_star": -19.8, "log_phi_star": -2.9}

    @staticmethod
    def detected(M, z):
        depth = 27.9 - M - distance_modulus_far(z) + 2.5 * np.log10(1 + z)
        return 0.8 * np.exp(-0.5 * ((z - 7) / 0.4) ** 2) / (1 + np.exp(-depth / 0.15))

    def sample(self, seed=1):
        def seen(M, z):
            return schechter(M, **self.truth) * self.detected(M, z)

        M, z = draw(seen, (-25, -17), self.redshift, self.area, np.random.default_rng(seed))
        detection = {"redshift": "z", "absolute_magnitude": "M", "probability": "p"}
        survey = describe(
            columns={"redshift": "z", "absolute_magnitude": "M"},
            limits={"redshift": self.redshift},
            footprint={"area": f"{self.area} deg2"},
            completeness={"detection": {"file": _detection_file()[1], **detection}},
            skip_checks=UNCHECKED,
        )
        return make_sample({"z": z, "M": M}, survey)


def distance_modulus_far(z):
    return COSMOLOGY.distmod(z).value


@cache
def _detection_file():
    """The folder comes too, since it lasts only while it is held."""
    folder = tempfile.TemporaryDirectory()
    M, z = np.meshgrid(np.linspace(-25, -17, 161), np.linspace(*LymanBreak.redshift, 33))
    table = np.column_stack([z.ravel(), M.ravel(), LymanBreak.detected(M, z).ravel()])
    np.savetxt(path := Path(folder.name, "detection.dat"), table, header="z M p")
    return folder, path
