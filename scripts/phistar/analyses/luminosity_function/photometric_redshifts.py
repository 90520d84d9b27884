"""A Monte Carlo estimate of the effect of photometric redshift errors on the 1/Vmax estimate."""

from dataclasses import replace

import numpy as np

from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.arrays import Flags, Floats
from phistar.luminosity.vmax import vmax_lf
from phistar.resampling.replicates import replicate_rng
from phistar.results import Measurement, ResultTable, Summary
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample


def realise(
    sample: Sample,
    photometric: Flags,
    settings: LuminosityFunctionSettings,
    edges: Floats,
    *,
    sigma: float,
    seed: int,
    replicate: int,
) -> Floats:
    """One realisation of the 1/Vmax φ, in Mpc⁻³ dex⁻¹, in the `log_luminosity` bins of `edges`.

    Redshifts flagged as `photometric` get Gaussian errors of r.m.s. `sigma` in z, which `seed` and
    `replicate` determine (Wang & Rowan-Robinson 2010, §3.4).
    """
    errors = replicate_rng(seed, replicate, "photometric_redshifts").normal(0, sigma, len(sample))
    moved = sample.with_redshifts(sample.redshift + errors * photometric)
    return vmax_lf(moved.sliced(settings.redshift).corrected(P=settings.P, Q=settings.Q), edges).phi


def compare_with_poisson(result: LuminosityResult, realised: Floats) -> tuple[ResultTable, Summary]:
    """Compare the r.m.s. scatter of φ among realisations with its Poisson error, bin by bin.

    `realised` has a row from `realise` for each realisation. The table gives both, and the mean
    shift, as fractions of φ; the summary gives the mean and the largest of both over the bins.
    """
    binned, scale = result.binned["vmax"], result.scale
    filled = np.flatnonzero(binned.phi > 0)
    filled = filled[np.argsort(scale.to_user(binned.centre[filled]))]
    if binned.eddington is not None:  # the realisations are not corrected
        binned = replace(binned, estimate=binned.estimate.scaled(binned.eddington))
    phi = binned.phi[filled]
    fractions = {
        "scatter": realised[:, filled].std(axis=0, ddof=1) / phi,
        "poisson_error": binned.estimate.error_from("poisson")[filled] / phi,
    }
    table = ResultTable(
        "Fractional changes of the 1/Vmax estimate when photometric redshifts are redrawn.",
        {
            scale.name: scale.to_user(binned.centre[filled]),
            "count": binned.count[filled],
            "shift": realised[:, filled].mean(axis=0) / phi - 1,
            **fractions,
        },
        {scale.name: scale.unit},
        {"realisations": len(realised)},
    )
    summary = {
        f"{statistic}_{name}": Measurement(float(reduce(values)))
        for name, values in fractions.items()
        for statistic, reduce in (("mean", np.mean), ("largest", np.max))
    }
    return table, {"luminosity_function": {"photometric_redshifts": summary}}
