title: The IRAS Revised Bright Galaxy Sample
catalogue: data:iras/rbgs.mrt
band: {wavelength: 60 um}
columns:
  ra: [RAh, RAm, RAs]
  dec: [DE-, DEd, DEm, DEs]
  redshift: cz
  flux: 60F
redshift_frame: local_group
limits:
  flux: [5.24 Jy, null]
  redshift: [0.003, 0.1]
footprint:
  boxes: [{glat: [5, 90]}, {glat: [-90, -5]}]
k_correction: {spectral_index: -2}
evolution: {law: lookback}
analyses:
  luminosity_function:
    model: saunders
    range: [7, 13]
    fixed: {alpha: 1.29}  # too few faint galaxies to fit it; this is Wang & Rowan-Robinson's
    references:
      Saunders et al. (1990):
        {model: saunders, H0: 100, parameters: {alpha: 1.09, log_L_star: 8.47, sigma: 0.724, C: 0.026}}
      Wang & Rowan-Robinson (2010):
        {model: saunders, H0: 100, parameters: {alpha: 1.29, log_L_star: 8.67, sigma: 0.72, C: 0.029}}
  density_evolution: {redshift: [0.01, 0.1]}
  selection_function: {}
