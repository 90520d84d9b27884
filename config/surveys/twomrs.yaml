title: The 2MASS Redshift Survey
catalogue: data:iras/2mrs.dat
band: {name: Ks}
columns:
  glon: long[deg]
  glat: lat[deg]
  redshift: {name: "czHelio[km/s]", unit: km/s}
  magnitude: Ks
redshift_frame: local_group
limits:
  magnitude: [null, 11.75]
  redshift: [0.003, 0.1]
footprint:
  boxes: [{glat: [5, 90]}, {glat: [-90, -5]}]
  holes: [{glon: [330, 30], glat: [-8, 8]}]
k_correction: {polynomial: [0, -2.1]}
analyses:
  luminosity_function:
    model: schechter
    range: [-27, -17]
    references:
      Kochanek et al. (2001):
        {model: schechter, H0: 100, parameters: {alpha: -1.09, M_star: -23.39, log_phi_star: -1.936}}
  density_evolution: {redshift: [0.02, 0.1]}
  selection_function: {}
  clustering:
    s: {min: 1, max: 20, bins: 8}
    pi_max: 30
    fit_range: [0.8, 13]
    fiducial: {r0: 5}
    samples:
      V2: {volume_limited: 0.02}
      V3: {volume_limited: 0.03}
      V4: {volume_limited: 0.04}
