title: A simulation of the IIFSCz
catalogue: {archive: iifscz}
simulation:
  # The four luminosity functions add up to the paper's Eq. 20 within 1%, and share it out as its
  # Table 2 does. The paper gives no P for each type: these follow its trends, and average 3.4.
  types:
    cirrus:
      luminosity_function: {model: saunders, alpha: 1.313, log_L_star: 9.043, sigma: 0.578, C: 7.35e-3}
      density_evolution: {P: 3.4}
      k_correction: {spectral_index: -2.40}
      bias: 1
    m82:
      luminosity_function: {model: saunders, alpha: 1.243, log_L_star: 9.479, sigma: 0.614, C: 1.88e-3}
      density_evolution: {P: 3.4}
      k_correction: {spectral_index: -0.97}
    arp220:
      luminosity_function: {model: saunders, alpha: 1.122, log_L_star: 9.979, sigma: 0.618, C: 2.64e-5}
      density_evolution: {P: -3}
      k_correction: {spectral_index: -1.21}
    agn:
      luminosity_function: {model: saunders, alpha: 1.236, log_L_star: 9.017, sigma: 0.724, C: 3.40e-4}
      density_evolution: {P: 9}
      k_correction: {spectral_index: -0.37}
  bias: 0.8
  clustering: {r0: 4.0, gamma: 1.8, velocity_dispersion: 180}
  missing_redshifts: {share: 0.1, flux_slope: 1, sky_contrast: 0.8}
  photometric_redshifts: {share: 0.15, relative_error: 0.2}  # the paper's 0.02, at z = 0.1
  truth:  # Eq. 20 for H0 = 72
    luminosity_function.sty.alpha: 1.29
    luminosity_function.sty.log_L_star: 8.955
    luminosity_function.sty.sigma: 0.72
    luminosity_function.sty.C: 0.01082
    density_evolution.P: 3.4
cosmology: {H0: 72, Om0: 0.3}
band: {wavelength: 60 um}
columns: {ra: ra, dec: dec, redshift: z, flux: {name: S60, unit: Jy}}
redshift_frame: local_group
limits:
  flux: [0.36 Jy, null]
  redshift: [0.003, 4]
completeness: {flux_bins: 10, sky_nside: 2}
evolution: {law: lookback}
footprint:
  boxes: [{glat: [20, 90]}, {glat: [-90, -20]}]
  # Two strips like those that IRAS missed, which leave the paper's 61% of the sky.
  holes:
    - {lon: [159, 170], lat: [-75, 75], frame: ecliptic}
    - {lon: [339, 350], lat: [-75, 75], frame: ecliptic}
k_correction:
  by_type:
    column: template
    # The slopes of the SWIRE templates across the 60 µm band, so that no file is needed.
    types:
      1: {spectral_index: -2.40}
      2: {spectral_index: -0.97}
      3: {spectral_index: -1.21}
      4: {spectral_index: -0.37}
analyses:
  luminosity_function:
    model: saunders
    range: [7, 14]
    redshift: [0.003, 0.2]
    P: 3.4  # the simulation evolves in density, where the paper corrects for Q = 1.7
    normalisation: vmax
    slices: &slices [[0.02, 0.04], [0.04, 0.1], [0.1, 0.2]]
    corrected_slices: [[0.2, 4]]
    fit_slices: false  # the distant ones see only the bright end
    photometric_redshifts: {where: "photometric == 1", sigma: 0.02, realisations: 100}
    references: &references
      Saunders et al. (1990):
        {model: saunders, H0: 100, parameters: {alpha: 1.09, log_L_star: 8.47, sigma: 0.724, C: 0.026}}
      Wang & Rowan-Robinson (2010):
        {model: saunders, H0: 100, parameters: {alpha: 1.29, log_L_star: 8.67, sigma: 0.72, C: 0.029}}
  density_evolution: {redshift: [0.02, 0.1], slices: [[0.01, 0.1], [0.02, 0.2]], other_Om0: [1]}
  selection_function:
    redshift: [0.003, 0.2]
    P: 3.4
    references:
      # psi is not printed; it follows from the paper's 2567 galaxies per steradian.
      Wang & Rowan-Robinson (2010):
        {H0: 100, psi: 1.476e-4, alpha: 0.999, beta: 3.587, gamma: 2.001, z_star: 0.0339}
  clustering:
    where: photometric == 0
    P: 3.4
    # The paper states no bins and no pi_max. Six of these bins span its 2 to 13 Mpc.
    rp: {min: 0.785, max: 17.76, bins: 10}
    fit_range: [2, 13]
    pi_max: 30
    bias_scale: 3
    galaxy_bootstraps: 25
    samples_per_job: 15
    samples:
      V1: {volume_limited: 0.01}
      V2: {volume_limited: 0.02}
      V3: {volume_limited: 0.03}
      V4: {volume_limited: 0.04}
      V5: {volume_limited: 0.05}
      V6: {volume_limited: 0.06}
      V7: {volume_limited: 0.07}
      MV1: {population: m82, volume_limited: 0.01}
      MV2: {population: m82, volume_limited: 0.02}
      MV3: {population: m82, volume_limited: 0.03}
      MV4: {population: m82, volume_limited: 0.04}
      MV5: {population: m82, volume_limited: 0.05}
      MV6: {population: m82, volume_limited: 0.06}
      CV1: {population: cirrus, volume_limited: 0.01}
      CV2: {population: cirrus, volume_limited: 0.02}
      CV3: {population: cirrus, volume_limited: 0.03}
      CV4: {population: cirrus, volume_limited: 0.04}
      CV5: {population: cirrus, volume_limited: 0.05}
      MF1: {population: m82, redshift: [0.003, 0.015]}
      MF2: {population: m82, redshift: [0.015, 0.03]}
      MF3: {population: m82, redshift: [0.03, 0.05]}
      CF1: {population: cirrus, redshift: [0.003, 0.015]}
      CF2: {population: cirrus, redshift: [0.015, 0.03]}
      CF3: {population: cirrus, redshift: [0.03, 0.05]}
      # Not in the paper: the sparsest samples, each crossed with all galaxies in its range.
      MV5x: {population: m82, volume_limited: 0.05, cross: {}}
      MV6x: {population: m82, volume_limited: 0.06, cross: {}}
      CV4x: {population: cirrus, volume_limited: 0.04, cross: {}}
      CV5x: {population: cirrus, volume_limited: 0.05, cross: {}}
      MF3x: {population: m82, redshift: [0.03, 0.05], cross: {}}
      CF3x: {population: cirrus, redshift: [0.03, 0.05], cross: {}}
    bias_ratios:
      cirrus_m82: {CV1: MV1, CV2: MV2, CV3: MV3, CV4: MV4, CV5: MV5}
populations:
  cirrus:
    where: template == 1
    analyses:
      luminosity_function:
        model: saunders
        range: [7, 14]
        redshift: [0.02, 0.1]
        P: 3.4
        fixed: {alpha: 1.313}
        slices: *slices
        fit_slices: false
        references: *references
      density_evolution: {redshift: [0.02, 0.1]}
  m82:
    where: template == 2
    analyses:
      luminosity_function:
        model: saunders
        range: [7, 14]
        redshift: [0.02, 0.1]
        P: 3.4
        fixed: {alpha: 1.243}
        slices: *slices
        fit_slices: false
        references: *references
      density_evolution: {redshift: [0.02, 0.1]}
  arp220:
    where: template == 3
    analyses:
      luminosity_function:
        model: saunders
        range: [7, 14]
        redshift: [0.02, 0.1]
        P: -3
        fixed: {alpha: 1.122}
        slices: *slices
        fit_slices: false
        references: *references
      density_evolution: {redshift: [0.02, 0.1]}
  agn:
    where: template == 4
    analyses:
      luminosity_function:
        model: saunders
        range: [7, 14]
        redshift: [0.02, 0.1]
        P: 9
        fixed: {alpha: 1.236}
        slices: *slices
        fit_slices: false
        references: *references
      density_evolution: {redshift: [0.02, 0.1]}
