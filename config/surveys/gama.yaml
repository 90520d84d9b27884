title: GAMA-II's three equatorial fields (Loveday et al. 2015)
catalogue:
  archive: gama
  files:
    tiling: data:gama/TilingCatv46.fits
    distances: data:gama/DistancesFramesv14.fits
    sersic: data:gama/SersicCatSDSSv09.fits
    extinction: data:gama/GalacticExtinctionv03.fits
    # `stars` and `k_corrections` are optional, and have no public address: see docs/gama.md.
band: {name: r}
columns: {id: CATAID, ra: RA, dec: DEC, redshift: Z_TONRY, magnitude: R_PETRO}
cuts:
  - SURVEY_CLASS >= 4
  - BRIGHT_NEIGHBOUR == 0
  - abs(R_PETRO - R_SERSIC) <= 2
reliable_redshift: NQ >= 3
limits:
  magnitude: [null, 19.8]
  redshift: [0.002, 0.65]
footprint:
  boxes:
    - {ra: [129, 141], dec: [-2, 3]}
    - {ra: [174, 186], dec: [-3, 2]}
    - {ra: [211.5, 223.5], dec: [-2, 3]}
k_correction:
  pivot: 0.1
  poor_fit: sed_chi2 >= 10
  sed_fit:
    band: sdss_r0
    blue_band: sdss_g0
    # The offsets are kcorrect's, from SDSS to AB. TilingCat has no errors: these are typical ones.
    photometry:
      sdss_u0: {magnitude: U_MODEL - 0.036, error: 0.05 + 10 ** (0.4 * (U_MODEL - 23))}
      sdss_g0: {magnitude: G_MODEL + 0.012, error: 0.03}
      sdss_r0: {magnitude: R_MODEL + 0.010, error: 0.03}
      sdss_i0: {magnitude: I_MODEL + 0.028, error: 0.03}
      sdss_z0: {magnitude: Z_MODEL + 0.040, error: 0.03 + 10 ** (0.4 * (Z_MODEL - 22))}
completeness:
  imaging: # Loveday et al. (2012), Fig. 1
    column: R_SB
    values: [18, 19, 19.46, 19.79, 20.11, 20.44, 20.76, 21.09, 21.41, 21.74, 22.06, 22.39, 22.71,
      23.04, 23.36, 23.69, 24.01, 24.34, 26]
    completeness: [1, 1, 0.99, 0.97, 0.98, 0.98, 0.98, 0.97, 0.96, 0.96, 0.97, 0.94, 0.86,
      0.84, 0.76, 0.63, 0.44, 0.33, 0.01]
  redshift_success: {column: FIBERMAG_R, a: 2.55, b: 22.42, c: 2.24}
  cap: 5
evolution: {pivot: 0.1}
analyses:
  jswml:
    <<: &grid
      P: [0, 2.5]
      Q: [0, 1.5]
      split: 0.2
      regions: 9
      P_prior: [2, 1]
      Q_prior: [1, 1]
      compare_jackknife_variances: true
      range: [-25, -12]
      solar_magnitude: 4.76 # r, shifted to z = 0.1
    compare_uncapped: true
    references:
      Loveday et al. (2015):
        model: schechter
        H0: 100
        parameters: {alpha: -1.26, M_star: -20.71, log_phi_star: -2.02}
    reference_density:
      label: J. Loveday, P = Q = 1
      file: data:gama/radial_density.fits
      redshift: zbin
      delta: delta_av
populations:
  blue:
    where: &blue rest_colour < 0.15 - 0.03 * absolute_magnitude
    analyses: &analyses {jswml: *grid}
  red:
    where: &red rest_colour >= 0.15 - 0.03 * absolute_magnitude
    analyses: *analyses
  sersic: {magnitude: R_SERSIC, analyses: *analyses}
  sersic_blue: {magnitude: R_SERSIC, where: *blue, analyses: *analyses}
  sersic_red: {magnitude: R_SERSIC, where: *red, analyses: *analyses}
