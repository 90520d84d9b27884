# Snakemake reads this by itself in a checkout, and `phistar run` passes it on.
scheduler: greedy  # costs half as much for each job as the default
keep-going: true  # one failed survey does not stop the others
rerun-incomplete: true
# phistar decides reruns from content, and has locks of its own that end with their holder.
rerun-triggers: [mtime, software-env]
max-checksum-file-size: 1
nolock: true
