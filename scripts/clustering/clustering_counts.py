"""Count one shard of the pairs of a group of clustering samples."""

from functools import partial

from phistar.analyses.clustering.counts import count_sample
from phistar.settings.clustering import CountSettings, SeparationBins
from phistar.workflow.job import Job, load, save

job = Job()
settings = CountSettings.model_validate(job.params.settings)
s = None if job.params.s is None else SeparationBins.model_validate(job.params.s)
shard, shards = int(job.wildcards.shard), int(job.wildcards.shards)


def show_progress(sample: str, pairs: str, fraction: float) -> None:
    job.show_progress(f"{sample}, shard {shard} of {shards}: {pairs} {fraction:.0%}")


counted = {
    name: count_sample(
        prepared,
        settings,
        s,
        shard=(shard - 1, shards),
        threads=job.threads,
        progress=partial(show_progress, name),
    )
    for name, prepared in load(job.input.tracers).items()
}
save(job.output.counts, counted)
