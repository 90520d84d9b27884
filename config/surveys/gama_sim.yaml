title: A simulation of GAMA-II, as in section 6 of Loveday et al. (2015)
catalogue: {archive: gama}
simulation:
  luminosity_function: {model: schechter, alpha: -1.23, M_star: -20.70, log_phi_star: -2, range: [-25, -12]}
  density_evolution: {P: 1.8, law: exponential, pivot: 0.1}
  luminosity_evolution: {Q: 0.7, pivot: 0.1}
  k_correction: {polynomial: [-0.103, 0.8, -0.5, 2.0], pivot: 0.1}
  k_scatter: 0.4
  shells: {bins: 65, volume: 30000}
  truth:
    jswml.schechter.alpha: -1.23
    jswml.schechter.M_star: -20.70
    # At z = 0, which takes 0.04 P; less the 5.3% that is cut, plus 0.6% from spurious weights.
    jswml.schechter.log_phi_star: -2.093
    populations.blue.jswml.lf_redshift.P: 1.8
    populations.blue.jswml.lf_redshift.Q: 0.7
    populations.red.jswml.lf_redshift.P: 1.8
    populations.red.jswml.lf_redshift.Q: 0.7
    populations.sersic.jswml.lf_redshift.P: 1.8
    populations.sersic.jswml.lf_redshift.Q: 0.7
validation: {mocks: 10, populations: false}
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
  polynomial_columns: [PCOEFF_R_0, PCOEFF_R_1, PCOEFF_R_2, PCOEFF_R_3, PCOEFF_R_4]
  poor_fit: CHI2 >= 10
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
      P: [0, 3.5]
      Q: [0, 1.5]
      split: 0.2
      regions: 9
      P_prior: [2, 1]
      Q_prior: [1, 1]
      clustering_variance: 30000
      range: [-25, -12]
      solar_magnitude: 4.76 # r, shifted to z = 0.1
    compare_uncapped: true
    references:
      Input:
        model: schechter
        H0: 100
        parameters: {alpha: -1.23, M_star: -20.70, log_phi_star: -2.093}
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
