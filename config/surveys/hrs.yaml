name: hrs
title: The Herschel Reference Survey (Andreani et al. 2014)
catalogue:
  archive: hrs
  files:
    cortese: data:hrs/cortese2012_table1.dat
    ciesla: data:hrs/ciesla2012_photometry.dat
    saga: data:hrs/saga_masterlist.csv
cosmology: {H0: 70}  # that of the catalogue's distances: changing it here converts nothing
cuts: [15 <= distance <= 25]  # HRS 228 is a background galaxy
analyses:
  bivariate:
    method: two_step
    pairs:
      k_250: &k_250
        x: &k {column: L_K, selection_limit: L_K_selection, label: K luminosity, unit: L☉}
        y: {column: L_250, upper_limit: limit_250, label: 250 µm νLν, unit: L☉}
      k_350:
        x: *k
        y: {column: L_350, upper_limit: limit_350, label: 350 µm νLν, unit: L☉}
      k_500:
        x: *k
        y: {column: L_500, upper_limit: limit_500, label: 500 µm νLν, unit: L☉}
populations:
  late: {where: early == 0}
  early:
    where: early == 1
    analyses:
      # 62 galaxies, half of them limits, cannot choose between models or bands.
      bivariate: {method: two_step, compare: false, pairs: {k_250: *k_250}}
