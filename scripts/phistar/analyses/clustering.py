"""The whole clustering analysis in memory, from the functions that its rules call."""

from collections.abc import Mapping

from phistar.analyses.clustering_comparison import compare, summarise
from phistar.analyses.clustering_counts import count_bootstraps, count_sample
from phistar.analyses.clustering_fits import fit_sample
from phistar.analyses.clustering_samples import prepare
from phistar.analyses.results import Summary
from phistar.survey.catalogue import Catalogue
from phistar.survey.sample import Sample
from phistar.survey.settings.clustering import ClusteringSettings


def estimate(
    sample: Sample,
    settings: ClusteringSettings,
    *,
    seed: int,
    rows: Catalogue | None = None,
    populations: Mapping[str, tuple[Sample, Catalogue | None]] | None = None,
) -> Summary:
    """The summary that the rules would write.

    Without `rows`, `where` and `averages` are not applied. A sample whose population is not among
    `populations` is left out.
    """
    parents = {None: (sample, rows), **(populations or {})}
    replicates = range(settings.galaxy_bootstraps)
    results = {}
    for name, choice in settings.samples.items():
        if choice.population in parents:
            prepared = prepare(*parents[choice.population], choice, settings, seed=seed)
            batches = []
            if replicates:
                batches = [count_bootstraps(*prepared, settings, replicates=replicates, seed=seed)]
            counted = count_sample(*prepared, settings)
            results[name] = fit_sample([counted], batches, settings, seed=seed)
    return summarise(compare(results, settings.bias_ratios)) if results else {}
