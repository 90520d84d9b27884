"""What is particular to Andreani et al. (2014): the K-band LF, Gehan's test, and their ρ."""

from collections.abc import Mapping
from typing import get_args

import numpy as np

from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.marginal_fit import MarginalMethod, fit_marginal
from phistar.bivariate.nonparametric import gehan_test
from phistar.io.catalogue import Catalogue
from phistar.luminosity.binned import binned_lf
from phistar.models.standard import Schechter
from phistar.papers.hrs.archive import AREA, BANDS, DISTANCES, K_LIMITS, SOLAR_K, k_luminosity
from phistar.papers.hrs.variations import BESIDE_THE_PAPER, MISPRINT, Findings, read_bands
from phistar.results import Measurement, ResultTable, Summary, merge, records_table, stacked
from phistar.survey.scale import Scale

VOLUME = float(AREA * np.radians(1) ** 2 * (DISTANCES[1] ** 3 - DISTANCES[0] ** 3) / 3)  # Mpc³
HUBBLE = 0.7
# Kochanek et al. (2001): M* − 5 log h, α, and n* / h³ Mpc⁻³.
KOCHANEK = {"late": (-22.98, -0.87, 0.0101), "early": (-23.53, -0.92, 0.0045)}
K_EDGES = Scale().edges((-26.5, -18.5), 16)
BRIGHTEST = Scale().from_user(-30.0)


def k_band_lf(rows: Catalogue) -> tuple[ResultTable, Summary]:
    """The K-band LF of each type in Mpc⁻³ mag⁻¹, as in Fig. 1: counts over the survey's volume.

    `rows` is the assembled catalogue. The 2MASS fits of Kochanek et al. (2001) are tabulated beside
    it, for h = 0.7. `density_ratio` is the observed count over theirs, above the luminosity at
    which a type is complete.
    """
    scale, early = Scale(), rows.where("early")
    zero = scale.from_user(SOLAR_K)
    log_luminosity = np.log10(rows.numbers("L_K")) + zero
    parts, summary = [], {}
    for kind, member in (("late", ~early), ("early", early)):
        m_star, alpha, density = KOCHANEK[kind]
        log_star = scale.from_user(m_star + 5 * np.log10(HUBBLE))
        field = Schechter(np.log10(density * HUBBLE**3), log_star, alpha)
        complete_from = float(np.log10(k_luminosity(K_LIMITS[kind], DISTANCES[1])) + zero)
        count = (log_luminosity[member] >= complete_from).sum()
        expected = VOLUME * field.integral(complete_from, BRIGHTEST)
        ratio = Measurement(float(count / expected), float(np.sqrt(count) / expected))
        summary[kind] = {"density_ratio": ratio}
        lf = binned_lf(log_luminosity[member], np.full(member.sum(), VOLUME), K_EDGES)
        kochanek = scale.density_to_user(field.bin_average(lf.lower, lf.upper))
        parts.append(
            {
                "type": np.full(len(lf.count), kind),
                "M_K": scale.to_user(lf.centre),
                "count": lf.count,
                "complete": lf.lower >= complete_from,
                "phi": scale.density_to_user(lf.phi),
                "phi_error": scale.density_to_user(lf.error),
                "kochanek": kochanek,
                "kochanek_rescaled": kochanek * count / expected,
            }
        )
    units = dict.fromkeys(("phi", "phi_error", "kochanek", "kochanek_rescaled"), "1 / (mag Mpc3)")
    description = (
        "The K-band LF from counts in the survey's volume, with Poisson errors, and the bin "
        "averages of Kochanek et al. (2001) for h = 0.7. The K cut thins incomplete bins."
    )
    volume = Measurement(VOLUME, unit="Mpc3")
    table = ResultTable(description, stacked(parts), {"M_K": "mag", **units})
    return table, {"hrs": {"volume": volume, "k_band": summary}}


def gehan(rows: Catalogue, findings: Bootstrapped[Findings]) -> tuple[ResultTable, Summary]:
    """Gehan's test of late against early types in each SPIRE band (the paper's section 4.2).

    `rows` is the assembled catalogue. z and its bootstrap error come from `findings`, the results
    of `examine`; z is positive if late types are brighter.
    """
    early, (_, spire) = rows.where("early"), read_bands(rows)
    records = {
        f"k_{band}": {
            "z": _with_error(findings, ("all", "gehan", band)),
            "p_value": Measurement(gehan_test(data.subset(~early), data.subset(early)).p_value),
        }
        for band, data in spire.items()
    }
    table = records_table(
        "Gehan's test that late and early types share a luminosity distribution; z > 0 if late "
        "types are brighter.",
        [
            {"band": Measurement(band), **row}
            for band, row in zip(BANDS, records.values(), strict=True)
        ],
    )
    return table, {"hrs": {"gehan": records}}


def sensitivity(
    findings: Bootstrapped[Findings], published: Mapping[str | None, float]
) -> tuple[ResultTable, Summary]:
    """Tabulate ρ and its bootstrap error for each population, variation and band in `findings`.

    `published` holds the paper's values by their paths in the summary.
    """
    records, summaries = [], []
    for key in (key for key in findings.best if key[1] != "gehan"):
        population, variation, band = key
        rho = _with_error(findings, key)
        record = {
            "population": Measurement(population),
            "variation": Measurement(variation),
            "band": Measurement(band),
            "rho": rho,
        }
        if variation in BESIDE_THE_PAPER:
            within = "" if population == "all" else f"populations.{population}."
            record["published"] = Measurement(published[f"{within}bivariate.k_{band}.rho"])
        records.append(record)
        summaries.append({variation: {population: {f"k_{band}": rho}}})
    description = (
        f"The Gaussian copula's rho under other choices. {MISPRINT} is a diagnostic that is wrong "
        "on purpose: the paper's Eq. 10 as printed, with the limits taken as detections."
    )
    return records_table(description, records), {"hrs": {"sensitivity": merge(*summaries)}}


def quoted_in_passing(rows: Catalogue) -> Summary:
    """Two numbers that the paper's text quotes, from the assembled catalogue `rows`.

    They are log₁₀ of the largest 250 µm νL_ν in L☉, and the largest relative difference in e^μ, σ
    or L_min between the `likelihood` and `ecdf` fits to the late types' K luminosities.
    """
    k, spire = read_bands(rows)
    late = k.subset(~rows.where("early"))
    fits = [vars(fit_marginal(late, method=each).marginal) for each in get_args(MarginalMethod)]
    first, second = (np.array([np.exp(fit["mu"]), fit["sigma"], fit["L_min"]]) for fit in fits)
    difference = np.abs(first - second) / np.maximum(first, second).clip(min=1e-300)
    return {
        "hrs": {
            "log_brightest_250": Measurement(
                float(np.log10(spire[250].value.max())), unit="dex(solLum)"
            ),
            "k_fit_difference": Measurement(float(difference.max())),
        }
    }


def _with_error(findings: Bootstrapped[Findings], key: tuple[str, str, int]) -> Measurement:
    values = findings.select(lambda each: each[key])
    return Measurement(values.best, float(values.error(float)))
