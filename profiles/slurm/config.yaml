# Add your own slurm_account and slurm_partition under default-resources.
executor: slurm
jobs: 200
latency-wait: 60  # seconds for a shared file system to show a finished job's files
retries: 1  # with twice the memory
slurm-status-command: squeue  # works without Slurm's accounting database
slurm-init-seconds-before-status-checks: 5
default-resources:
  mem_mb: 2000
  runtime: 120
group-components:
  replicates: 4  # batches in one Slurm job
