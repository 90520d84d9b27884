# A small survey for test_every_key_is_read.py, which writes the files that are named here.
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits: {magnitude: [null, 17], redshift: [0.005, 0.12]}
footprint: {boxes: [{ra: [0, 10], dec: [0, 10]}]}
k_correction: {polynomial: [0, 1.1]}
simulation:
  luminosity_function: {model: schechter, alpha: -1.1, M_star: -20.5, log_phi_star: -2}
  density_evolution: {P: 0.5}
  shells: {bins: 4, volume: 100}
  structures: [{redshift: [0.05, 0.06], density: 1.1}]
  clustering: {r0: 3, depth: 0.03}
  missing_redshifts: {share: 0.01}
  photometric_redshifts: {share: 0.01, relative_error: 0.01}
populations:
  other: {magnitude: MAG - 0.1, k_correction: none}
analyses:
  luminosity_function:
    regions: 4
    compare: [schechter]
    evolving: {M_star: 1}
    slices: [[0.01, 0.1]]
    posterior: {priors: {alpha: {normal: [-1, 1]}}}
    references:
      input: {model: schechter, parameters: {alpha: -1.1, M_star: -20.5, log_phi_star: -2}}
  density_evolution: {regions: 4}
  selection_function:
    regions: 4
    references: {made up: {H0: 100, psi: 1e-4, alpha: 1, beta: 3, gamma: 2, z_star: 0.03}}
  jswml: {P: 0, Q: 0, regions: 3, redshift_bins: 8, models: [schechter]}
  clustering:
    rp: {min: 0.2, max: 1, bins: 3}
    pi_max: 4
    pi_bins: 1
    regions: 8
    samples: {crossed: {cross: {}}}
    s: {bins: 3, max: 2}
  angular_clustering: {theta: {max: 0.1}, regions: 8}
  bivariate:
    pairs: {gas: {x: A, y: {column: B, upper_limit: B < 5, lower_limit: B > 90}, per_volume: true}}
    compare: false
    bootstrap: {replicates: 10}
