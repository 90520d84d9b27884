# How the workflow runs. What it computes is in the survey files; see README.md beside this file.

# Replicates in one job. Results do not depend on these.
batch_size:
  bivariate: 100
  jswml: 25
  photometric_redshifts: 50
  clustering: 25
  mocks: 5
