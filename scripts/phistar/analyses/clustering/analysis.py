"""The whole clustering analysis in memory, from the functions that its rules call."""

from phistar.analyses.clustering.comparison import compare, summarise
from phistar.analyses.clustering.counts import count_bootstraps, count_sample
from phistar.analyses.clustering.fits import fit_sample
from phistar.analyses.clustering.samples import prepare
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.results import Summary
from phistar.settings.clustering import ClusteringSettings
from phistar.settings.survey import Survey
from phistar.survey.populations import select_population
from phistar.survey.sample import Sample


def estimate(
    sample: Sample,
    settings: ClusteringSettings,
    *,
    seed: int,
    rows: Catalogue | None = None,
    survey: Survey | None = None,
) -> Summary:
    """Measure w_p(r_p) of each clustering sample, and fit power laws and relative biases to it.

    It runs the steps of the workflow's rules in one process: draw randoms, count pairs in bins of
    (r_p, π), project ξ out to `pi_max`, and fit ξ = (r/r₀)^−γ with the full covariance.

    Parameters
    ----------
    sample
        The galaxies and their selection, from which the clustering samples are cut.
    settings
        The survey file's `clustering` block. Its lengths are comoving Mpc at the survey's H₀.
    seed
        Determines the randoms and the bootstrap replicates.
    rows
        The sample's rows of the catalogue, which `where` and `averages` need.
    survey
        Defines the populations, and the checks to skip. Without both it and `rows`, the clustering
        samples of a population are left out.

    Returns
    -------
    Summary
        Under `clustering.<sample>`: `r0` in Mpc, `gamma` and `relative_bias` with 1σ errors, and
        the sample's size and luminosities; see `comparison.summarise`. It is empty if every sample
        was left out.

    Raises
    ------
    PhistarError
        If `rows` are needed and missing, a sample has fewer than 20 galaxies, or no bin of r_p has
        enough random pairs. A fit that fails raises nothing, and is reported under `failure`.

    References
    ----------
    Davis & Peebles (1983); Landy & Szalay (1993); Wang & Rowan-Robinson (2010), §4.
    """
    if rows is None and (settings.where or settings.averages):
        raise PhistarError("clustering's `where` and `averages` need the sample's `rows`")
    parents: dict[str | None, tuple[Sample, Catalogue | None]] = {None: (sample, rows)}
    for population in {name for each in settings.samples.values() for name in each.populations}:
        if population and survey and rows is not None:
            own_rows, part = select_population(rows, sample, **survey.choice_of(population))
            assert part is not None
            parents[population] = part, own_rows
    skipped = survey.skipped_anywhere if survey else ()
    replicates = range(settings.galaxy_bootstraps)
    results = {}
    for name, choice in settings.samples.items():
        if not parents.keys() >= set(choice.populations):
            continue
        own, *partner = (parents[each] for each in choice.populations)
        prepared = prepare(
            *own,
            choice,
            settings,
            seed=seed,
            skip_checks=skipped,
            partner=next(iter(partner), None),
        )
        batches = []
        if replicates:
            batches = [count_bootstraps(prepared, settings, replicates=replicates, seed=seed)]
        results[name] = fit_sample([count_sample(prepared, settings)], batches, settings, seed=seed)
    return summarise(compare(results, settings.bias_ratios)) if results else {}
