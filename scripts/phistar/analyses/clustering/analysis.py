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
    """The summary that the rules would write.

    `where` and `averages` need the sample's `rows`. The samples of a population need the `survey`
    too, and are otherwise left out.
    """
    if rows is None and (settings.where or settings.averages):
        raise PhistarError("clustering's `where` and `averages` need the sample's `rows`")
    parents: dict[str | None, tuple[Catalogue | None, Sample | None]] = {None: (rows, sample)}
    for population in {each.population for each in settings.samples.values()}:
        if population and survey and rows is not None:
            parents[population] = select_population(rows, sample, **survey.choice_of(population))
    skipped = survey.skip_checks if survey else ()
    replicates = range(settings.galaxy_bootstraps)
    results = {}
    for name, choice in settings.samples.items():
        own_rows, parent = parents.get(choice.population, (None, None))
        if parent is None:
            continue
        prepared = prepare(parent, own_rows, choice, settings, seed=seed, skip_checks=skipped)
        batches = []
        if replicates:
            batches = [count_bootstraps(prepared, settings, replicates=replicates, seed=seed)]
        results[name] = fit_sample([count_sample(prepared, settings)], batches, settings, seed=seed)
    return summarise(compare(results, settings.bias_ratios)) if results else {}
