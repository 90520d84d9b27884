# Unlike GAMA in area, depth, K(z), H0 and evolution, with a bright limit and across RA = 0.
cosmology: {H0: 70, Om0: 0.3}
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits:
  magnitude: [16.5, 20.5]
  redshift: [0.02, 0.7]
footprint:
  boxes: [{ra: [357, 3], dec: [30, 33]}]
k_correction: {polynomial: [0.0, 1.6, -0.5]}
evolution: {pivot: 0.3}
simulation:
  luminosity_function: {model: schechter, alpha: -1.1, M_star: -21.6, log_phi_star: -2.4, range: [-26, -13]}
  density_evolution: {P: 0.5, law: exponential, pivot: 0}
  luminosity_evolution: {Q: 1.4, law: linear, pivot: 0.3}
  shells: {bins: 50}
analyses:
  jswml: {P: [-2, 5], Q: [0, 2.4]}
