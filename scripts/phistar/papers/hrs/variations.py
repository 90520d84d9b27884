"""How the HRS's ρ depends on the choices behind it, and a guess at why the paper's is higher."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from phistar.arrays import Integers
from phistar.bivariate.fit import fit_bivariate
from phistar.bivariate.measurements import Measurements, measured
from phistar.bivariate.nonparametric import gehan_test
from phistar.errors import FitError, attempt
from phistar.io.catalogue import Catalogue
from phistar.papers.hrs.archive import BANDS
from phistar.papers.hrs.misprinted_eq_10 import rho_with_misprint
from phistar.resampling.replicates import bootstrap_multiplicities

Findings = dict[tuple[str, str, int], float | FitError]
"""By population, variation and band."""

MISPRINT = "misprinted_eq_10"
# These are fitted in every band, and the others at 250 µm.
BESIDE_THE_PAPER = ("standard", MISPRINT)


def _two_step(x: Measurements, y: Measurements, *, fit_minimum: bool = True) -> float:
    return fit_bivariate(x, y, method="two_step", fit_minimum=fit_minimum).model.rho


def _joint(x: Measurements, y: Measurements) -> float:
    return fit_bivariate(x, y, fit_minimum=False).model.rho


def _as_detections(data: Measurements) -> Measurements:
    return replace(data, is_limit=np.zeros_like(data.is_limit))


VARIATIONS: dict[str, Callable[[Measurements, Measurements], float]] = {
    "standard": _two_step,
    MISPRINT: rho_with_misprint,
    "limits_at_1_sigma": lambda x, y: _two_step(
        x, replace(y, value=np.where(y.is_limit, y.value / 3, y.value))
    ),
    "limits_as_detections": lambda x, y: _two_step(x, _as_detections(y)),
    "limits_dropped": lambda x, y: _two_step(x.subset(~y.is_limit), y.subset(~y.is_limit)),
    "no_minimum": lambda x, y: _two_step(x, y, fit_minimum=False),
    "joint_no_minimum": lambda x, y: _joint(x.without_selection(), y),
    "joint_with_k_cut": _joint,
}


def read_bands(rows: Catalogue) -> tuple[Measurements, dict[int, Measurements]]:
    """The K luminosities with their selection limits, and νL_ν with its upper limits by band.

    `rows` is the assembled catalogue. Luminosities are in solar units, and bands in µm.
    """
    k = measured(rows.numbers("L_K"), selection_limit=rows.numbers("L_K_selection"), name="L_K")
    return k, {
        band: measured(
            rows.numbers(f"L_{band}"), upper_limit=rows.numbers(f"limit_{band}"), name=f"L_{band}"
        )
        for band in BANDS
    }


def examine(rows: Catalogue, *, seed: int, replicates: Iterable[int | None]) -> list[Findings]:
    """Compute ρ under each of `VARIATIONS`, and Gehan's z, for bootstrap replicates of `rows`.

    `replicates` are their numbers, which with `seed` fix the draws; None is the sample itself. Each
    gives one `Findings`, in which a fit that failed is its `FitError`.
    """
    k, spire = read_bands(rows)
    early = rows.where("early")
    populations = {"late": ~early, "all": np.ones_like(early)}

    def findings(replicate: int | None) -> Findings:
        def times(count: int) -> Integers:
            if replicate is None:
                return np.ones(count, dtype=int)
            return bootstrap_multiplicities(count, seed, replicate)

        found: Findings = {}
        for population, member in populations.items():
            drawn = times(int(member.sum()))
            x, *others = (data.subset(member).resampled(drawn) for data in (k, *spire.values()))
            for name, variation in VARIATIONS.items():
                bands = BANDS if name in BESIDE_THE_PAPER else BANDS[:1]
                for band, y in zip(bands, others, strict=False):
                    found[population, name, band] = attempt(variation, x, y)
        drawn = times(len(early))
        for band, y in spire.items():
            found["all", "gehan", band] = attempt(
                _gehan_z, y.resampled(drawn * ~early), y.resampled(drawn * early)
            )
        return found

    return [findings(replicate) for replicate in replicates]


def _gehan_z(late: Measurements, early: Measurements) -> float:
    return gehan_test(late, early).z
