# A user's survey with every kind of replicate. Its catalogue is drawn by conftest.py.
name: field
catalogue: galaxies.csv
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits: {magnitude: [null, 17], redshift: [0.005, 0.2]}
footprint:
  boxes: [{ra: [350, 10], dec: [0, 15]}]
k_correction: {polynomial: [0, 1.1]}
analyses:
  luminosity_function: {model: schechter, range: [-23, -16]}
  jswml:
    P: 0
    Q: 0
    regions: 4
    reference_density: {label: made up, file: delta.csv, redshift: z, delta: delta}
  clustering:
    rp: {min: 0.5, max: 8, bins: 4}
    pi_max: 20
    regions: 16
    galaxy_bootstraps: 10
    shards: 2
    samples:
      near: {volume_limited: 0.08}
  bivariate:
    pairs:
      gas: {x: MHI, y: MH2}
    compare: false
    bootstrap: {replicates: 20}
