title: IRAS galaxies above 1.2 Jy with 2MRS redshifts
catalogue:
  archive: iras_2mrs
  files: {psc: "data:iras/psc_galaxies.csv", twomrs: "data:iras/2mrs.dat"}
band: {wavelength: 60 um}
columns:
  ra: ra
  dec: dec
  redshift: {name: cz, unit: km/s}
  flux: {name: S60, unit: Jy}
cuts: ["abs(glat) > 20"]
redshift_frame: local_group
limits:
  flux: [1.2 Jy, null]
  redshift: [0.003, 0.1]
other_limits:  # only the galaxies of 2MRS have redshifts
  - {magnitude: Ks, limits: [null, 11.75], k_correction: {polynomial: [0, -2.1]}}
footprint:
  boxes: [{glat: [20, 90]}, {glat: [-90, -20]}]
  hole_files: [{file: "data:iras/pscz_holes.rect", frame: ecliptic_b1950}]
k_correction: {spectral_index: -2}
analyses:
  luminosity_function:
    model: saunders
    range: [7, 13]
    references:
      Saunders et al. (1990):
        {model: saunders, H0: 100, parameters: {alpha: 1.09, log_L_star: 8.47, sigma: 0.724, C: 0.026}}
      Wang & Rowan-Robinson (2010):
        {model: saunders, H0: 100, parameters: {alpha: 1.29, log_L_star: 8.67, sigma: 0.72, C: 0.029}}
  selection_function: {}
  bivariate:
    compare: false
    pairs:
      ks_60:
        per_volume: true
        x:
          column: 2 * log10(sample_distance) + 10 - 0.4 * (Ks + 2.1 * sample_redshift - 3.28)
          log: true
          marginal: schechter
          label: Ks luminosity
          unit: L☉
        y: {column: log_luminosity, log: true, marginal: saunders, label: 60 µm νLν, unit: L☉}
  clustering:
    rp: {min: 1, max: 10, bins: 5}
    pi_max: 30
    fiducial: {r0: 2.52}  # the paper's 3.5 Mpc, for H0 = 100
    bias_scale: 2.16
    galaxy_bootstraps: 25
    # Warm galaxies at z < 0.007 are over 1.5 times as many as their selection function predicts.
    radial: observed
    samples:
      near: {redshift: [0.003, 0.03]}
      cool: {population: cool, redshift: [0.003, 0.03]}
      warm: {population: warm, redshift: [0.003, 0.03]}
    bias_ratios:
      cool_warm: {cool: warm}
populations:
  cool: {where: "S100 / S60 > 2.3", analyses: {}}
  warm: {where: "S100 / S60 <= 2.3", analyses: {}}
