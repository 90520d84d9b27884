name: hrs
title: The Herschel Reference Survey (Andreani et al. 2014)
catalogue:
  archive: hrs
  files:
    cortese: data:hrs/cortese2012_table1.dat
    ciesla: data:hrs/ciesla2012_photometry.dat
    saga: data:hrs/saga_masterlist.csv
cosmology: {H0: 70}  # that of the catalogue's distances: changing it here converts nothing
columns: {distance: {name: distance, unit: Mpc}, magnitude: K}
limits:
  distance: [14.999, 25]  # two galaxies lie at 15 Mpc; HRS 228 is in the background
  magnitude: [null, {column: K_limit}]  # 12 for late types, and 8.7 for early types
footprint: {area: 3649 deg2}
analyses:
  bivariate:
    method: two_step
    pairs:
      k_250: &k_250
        x: &k {column: L_K, selection_limit: L_K_selection, label: K luminosity, unit: L☉}
        y: &250 {column: L_250, upper_limit: limit_250, marginal: lognormal, label: 250 µm νLν, unit: L☉}
      k_350:
        x: *k
        y: &350 {column: L_350, upper_limit: limit_350, marginal: lognormal, label: 350 µm νLν, unit: L☉}
      k_500:
        x: *k
        y: &500 {column: L_500, upper_limit: limit_500, marginal: lognormal, label: 500 µm νLν, unit: L☉}
# The early types' cut is far brighter, so ψ per volume is of the late types.
populations:
  late:
    where: early == 0
    analyses:
      bivariate:
        method: two_step
        pairs:
          k_250:
            per_volume: true
            x: &late {column: L_K, marginal: lognormal, label: K luminosity, unit: L☉}
            y: *250
          k_350: {per_volume: true, x: *late, y: *350}
          k_500: {per_volume: true, x: *late, y: *500}
  early:
    where: early == 1
    analyses:
      # 62 galaxies, half of them limits, cannot choose between models or bands.
      bivariate: {method: two_step, compare: false, pairs: {k_250: *k_250}}
