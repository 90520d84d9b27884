"""Tables of GAMA's photometry and completeness (Loveday et al. 2015, Figs 1 to 3)."""

from collections.abc import Mapping

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.io.catalogue import Catalogue
from phistar.results import Measurement, ResultTable, Summary
from phistar.survey.completeness import fit_redshift_success, redshift_success
from phistar.survey.sample import Sample

MAIN_SURVEY = "SURVEY_CLASS >= 4"
RELIABLE = "NQ >= 3"
DIFFERENCE = "R_PETRO - R_SERSIC"
LARGEST_DIFFERENCE = 2.0
DIFFERENCE_EDGES = np.linspace(-5, 5, 101)
FIBRE_EDGES = np.linspace(16, 24, 41)
WEIGHT_EDGES = np.geomspace(1, 1000, 61)


def magnitude_differences(
    targets: Catalogue, populations: Mapping[str, Catalogue]
) -> tuple[ResultTable, Summary]:
    """Histograms of r_Petro − r_Sérsic in mag, which reveal contamination by stars (Fig. 1).

    They are of all `targets`, of those with no bright neighbour, and of each of `populations`. The
    summary has the fraction with a bright neighbour, and how many others differ by over 2 mag.
    """
    difference, is_clear = targets.numbers(DIFFERENCE), targets.where("BRIGHT_NEIGHBOUR == 0")
    groups = {"all targets": difference, "no bright neighbour": difference[is_clear]}
    groups |= {name: rows.numbers(DIFFERENCE) for name, rows in populations.items()}
    table = ResultTable(
        "Numbers of targets by Petrosian less Sérsic r magnitude",
        _histograms(DIFFERENCE_EDGES, groups),
        dict.fromkeys(("min", "max"), "mag"),
    )
    discrepant = (np.abs(difference[is_clear]) > LARGEST_DIFFERENCE).sum()
    return table, {
        "bright_neighbour_share": Measurement(1 - is_clear.mean()),
        "discrepant_magnitudes": Measurement(discrepant),
    }


def success_curve(targets: Catalogue) -> tuple[ResultTable, Summary]:
    """The fraction of `targets` with a reliable redshift, by fibre magnitude r (Fig. 2).

    The fit is C_z = [1 + exp(a (r − b))]^−c, with a in mag⁻¹ and b in mag. The summary has a, b and
    c, and the fraction of targets without a reliable redshift.
    """
    fibre, has_redshift = targets.magnitudes("FIBERMAG_R"), targets.where(RELIABLE)
    fit = fit_redshift_success(fibre, has_redshift)
    columns = _histograms(FIBRE_EDGES, {"targets": fibre, "redshifts": fibre[has_redshift]})
    columns["fit"] = redshift_success((columns["min"] + columns["max"]) / 2, *fit.value)
    table = ResultTable(
        "Redshift success by fibre magnitude, and the fit [1 + exp(a (r − b))]^−c",
        columns,
        dict.fromkeys(("min", "max"), "mag"),
        dict(zip("abc", fit.value, strict=True)),
    )
    parameters = map(fit.measurement, range(3), ("mag-1", "mag", None), strict=True)
    return table, {
        "unreliable_redshift_share": Measurement(1 - has_redshift.mean()),
        "redshift_success": dict(zip("abc", parameters, strict=True)),
    }


def weights(sample: Sample) -> tuple[ResultTable, Summary]:
    """Histograms of the completeness weights of `sample`, before and after the cap (Fig. 3).

    The summary has both means, the number of capped weights, and the fraction below 2.
    """
    groups = {"uncapped": sample.uncapped_weight, "capped": sample.weight}
    table = ResultTable("Numbers of galaxies by weight", _histograms(WEIGHT_EDGES, groups))
    summary = {
        "mean": Measurement(sample.weight.mean()),
        "mean_uncapped": Measurement(sample.uncapped_weight.mean()),
        "capped": Measurement((sample.weight < sample.uncapped_weight).sum()),
        "share_below_2": Measurement((sample.weight < 2).mean()),
    }
    return table, {"weights": summary}


def _histograms(edges: Floats, groups: Mapping[str, Floats]) -> dict[str, Floats | Integers]:
    counts = {name: np.histogram(values, edges)[0] for name, values in groups.items()}
    return {"min": edges[:-1], "max": edges[1:], **counts}
