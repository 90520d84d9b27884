name: hrs_sim
title: A simulated Herschel Reference Survey
seed: 1
# The counts and the late types' rho are those of Andreani et al. (2014). They give no marginals,
# so the rest are rounded from our fits to the real catalogue, with each L_min above the K cut.
simulation:
  hrs:
    late:
      count: 260
      k: {mu: 22.86, sigma: 1.44, L_min: 7.4e+8}
      spire:
        - {rho: 0.93, mu: 19.69, sigma: 1.36}
        - {rho: 0.93, mu: 18.60, sigma: 1.31}
        - {rho: 0.91, mu: 17.29, sigma: 1.27}
    early:
      count: 62
      k: {mu: 24.4, sigma: 0.9, L_min: 1.6e+10}
      spire:
        - {rho: 0.21, mu: 16.80, sigma: 2.02}
        - {rho: 0.23, mu: 15.92, sigma: 1.81}
        - {rho: 0.24, mu: 14.82, sigma: 1.65}
    flux_limits: [160, 95, 45]
    flux_limit_scatter: 0.3
cosmology: {H0: 70}
analyses:
  bivariate:
    method: two_step
    bootstrap: {replicates: 100, compared: 25}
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
