# Wang & Rowan-Robinson (2010) on the full catalogue, which has no known public address.
title: The Imperial IRAS-FSC Redshift Catalogue
catalogue:
  archive: iifscz
  files: {catalogue: "data:iras/IIFSCz_v5.dat.gz"}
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
  # The PSCz mask stands in for the authors' own.
  hole_files: [{file: "data:iras/pscz_holes.rect", frame: ecliptic_b1950}]
k_correction:
  by_type:
    column: template
    # The SWIRE templates stand in for Rowan-Robinson's.
    # The response is to energy, though its header says photons: see docs/iifscz.md.
    types:
      1: {template: {spectrum: "data:iras/template_sc.sed", response: "data:iras/response_60um.dat", counts: energy}}
      2: {template: {spectrum: "data:iras/template_m82.sed", response: "data:iras/response_60um.dat", counts: energy}}
      3: {template: {spectrum: "data:iras/template_arp220.sed", response: "data:iras/response_60um.dat", counts: energy}}
      4: {template: {spectrum: "data:iras/template_torus.sed", response: "data:iras/response_60um.dat", counts: energy}}
      # A source seen at 60 µm only is given the M82 template by the authors.
      5: {template: {spectrum: "data:iras/template_m82.sed", response: "data:iras/response_60um.dat", counts: energy}}
analyses:
  luminosity_function:
    model: saunders
    range: [7, 14]
    redshift: [0.003, 0.2]
    Q: 1.7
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
    averages: [log_L_IR]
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
        Q: 1.7
        fixed: {alpha: 1.29}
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
        Q: 1.7
        fixed: {alpha: 1.29}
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
        Q: 1.7
        fixed: {alpha: 1.29}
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
        Q: 1.7
        fixed: {alpha: 1.29}
        slices: *slices
        fit_slices: false
        references: *references
      density_evolution: {redshift: [0.02, 0.1]}
