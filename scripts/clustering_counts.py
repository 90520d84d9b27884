"""Count one shard of a clustering sample's pairs."""

import sys
import time

from phistar.analyses.clustering_counts import count_sample
from phistar.survey.settings.clustering import CountSettings
from phistar.workflow.job import Job, load, save

SECONDS_BETWEEN_REPORTS = 10

job = Job()
shard, shards = int(job.wildcards.shard), int(job.wildcards.shards)
reported = time.monotonic()


def show_progress(name: str, share: float) -> None:
    global reported
    if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
        reported = time.monotonic()
        line = f"{job.wildcards.subsample}, shard {shard} of {shards}: {name} {share:.0%}"
        print(f"{job.wildcards.sample}: {line}", file=sys.stderr, flush=True)
        job.log(line)


facts, galaxies, randoms = load(job.input.tracers)
counted = count_sample(
    facts,
    galaxies,
    randoms,
    CountSettings.model_validate(job.params.settings),
    shard=(shard - 1, shards),
    threads=job.threads,
    progress=show_progress,
)
save(job.output.counts, counted)
