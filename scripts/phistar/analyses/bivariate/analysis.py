"""The whole bivariate analysis in memory, from the functions that its rules call."""

from phistar.analyses.bivariate.columns import read_pair
from phistar.analyses.bivariate.fits import (
    bootstrap_pair,
    fit_pair,
    with_replicates,
)
from phistar.analyses.bivariate.per_volume import per_volume
from phistar.analyses.bivariate.ratio import ratio_distribution
from phistar.analyses.bivariate.summary import summarise_pair
from phistar.io.catalogue import Catalogue
from phistar.results import Summary
from phistar.settings.bivariate import BivariateSettings
from phistar.survey.sample import Sample


def estimate(
    rows: Catalogue, settings: BivariateSettings, *, seed: int, sample: Sample | None = None
) -> Summary:
    """Fit the bivariate distribution of each pair of columns, as two marginals and a copula.

    The likelihood allows for limits. Errors come from a bootstrap of the galaxies, in which the
    marginals are refitted too.

    Parameters
    ----------
    rows
        The sample's rows of the catalogue. The columns hold positive values in any unit, or
        their logarithms.
    settings
        The survey file's `bivariate` block. `compare` is ignored: the other marginals, copulas and
        methods are not fitted.
    seed
        Determines the bootstrap replicates.
    sample
        The same galaxies as a sample, which `per_volume` needs.

    Returns
    -------
    Summary
        Under `bivariate.<pair>`, `rho` with its 1σ error, the parameters of the adopted model, the
        `ratio` y/x, and any densities `per_volume`.

    Raises
    ------
    PhistarError
        If a column is missing or unusable.
    FitError
        If there are too few galaxies or detections, the standard or the adopted model cannot be
        fitted, or over a tenth of the replicates give no ρ.

    References
    ----------
    Andreani et al. (2014), §2.2; Takeuchi (2010).
    """
    settings = settings.model_copy(update={"compare": False})
    bootstrap = settings.bootstrap
    summary = {}
    for name, pair in settings.pairs.items():
        problem = read_pair(rows, pair, settings, sample)
        best = fit_pair(problem)
        again = bootstrap_pair(problem, best, range(bootstrap.replicates), bootstrap, seed=seed)
        fits = with_replicates(problem, best, [again], bootstrap)
        psi = fits.select(lambda each: each.psi)
        summary[name] = summarise_pair(problem, pair, fits, ratio_distribution(problem, psi)[1])
        if sample and pair.per_volume:
            summary[name] |= {"per_volume": per_volume(problem, pair, sample, psi)[1]}
    return {"bivariate": summary}
