"""The whole clustering analysis in memory, from the functions that its rules call."""

from collections.abc import Mapping

from phistar.analyses.clustering_comparison import compare, summarise
from phistar.analyses.clustering_counts import count_bootstraps, count_sample
from phistar.analyses.clustering_fits import fit_sample
from phistar.analyses.clustering_samples import prepare
from phistar.analyses.results import Summary
from phistar.survey.catalogue import Catalogue
from phistar.survey.description import Population
from phistar.survey.populations import select_population
from phistar.survey.sample import Sample
from phistar.survey.settings.clustering import ClusteringSettings


def estimate(
    sample: Sample,
    settings: ClusteringSettings,
    *,
    seed: int,
    rows: Catalogue | None = None,
    populations: Mapping[str, Population] | None = None,
) -> Summary:
    """The summary that the rules would write.

    `where`, `averages` and `populations` need the sample's `rows`, and are otherwise not applied.
    A sample whose population is not given is left out.
    """
    parents: dict[str | None, tuple[Catalogue | None, Sample | None]] = {None: (rows, sample)}
    for name, population in (populations or {}).items():
        if rows is not None and any(each.population == name for each in settings.samples.values()):
            condition = population.model_dump(exclude={"analyses"})
            parents[name] = select_population(rows, sample, **condition)
    replicates = range(settings.galaxy_bootstraps)
    results = {}
    for name, choice in settings.samples.items():
        own_rows, parent = parents.get(choice.population, (None, None))
        if parent is None:
            continue
        prepared = prepare(parent, own_rows, choice, settings, seed=seed)
        batches = []
        if replicates:
            batches = [count_bootstraps(prepared, settings, replicates=replicates, seed=seed)]
        results[name] = fit_sample([count_sample(prepared, settings)], batches, settings, seed=seed)
    return summarise(compare(results, settings.bias_ratios)) if results else {}
