title: Three patches of GAMA's TilingCat, with kcorrect
catalogue: data:gama/patches.fits
band: {name: r}
columns: {id: CATAID, ra: RA, dec: DEC, redshift: ZGAMA, magnitude: R_PETRO}
limits:
  magnitude: [12, 19.8]
  redshift: [0.039, 0.263]
footprint:
  boxes:
    - {ra: [134, 136], dec: [-1, 1]}
    - {ra: [179, 181], dec: [-1, 1]}
    - {ra: [216, 218], dec: [-1, 1]}
k_correction:
  pivot: 0.1
  poor_fit: sed_chi2 >= 10
  sed_fit:
    band: sdss_r0
    blue_band: sdss_g0
    # The offsets are kcorrect's, from SDSS to AB. The file has no errors: these are typical ones.
    photometry:
      sdss_u0: {magnitude: UMAG_DRED_SDSS - 0.036, error: 0.05 + 10 ** (0.4 * (UMAG_DRED_SDSS - 23))}
      sdss_g0: {magnitude: GMAG_DRED_SDSS + 0.012, error: 0.03}
      sdss_r0: {magnitude: RMAG_DRED_SDSS + 0.010, error: 0.03}
      sdss_i0: {magnitude: IMAG_DRED_SDSS + 0.028, error: 0.03}
      sdss_z0: {magnitude: ZMAG_DRED_SDSS + 0.040, error: 0.03 + 10 ** (0.4 * (ZMAG_DRED_SDSS - 22))}
evolution: {Q: 1.03, pivot: 0.1}
populations:
  blue: {where: rest_colour < 0.15 - 0.03 * absolute_magnitude}
  red: {where: rest_colour >= 0.15 - 0.03 * absolute_magnitude}
  g:
    band: g
    analyses: {luminosity_function: {solar_magnitude: 5.45}}  # g, shifted to z = 0.1
  mass:
    quantity: {column: sed_stellar_mass, unit: solMass, label: Stellar mass}
    analyses: {luminosity_function: {}}
analyses:
  jswml:
    # Twelve square degrees out to z = 0.26 cannot test the evolution, so it is held at the paper's.
    P: 1.0
    Q: 1.03
    regions: 9
    redshift_bins: 22
    range: [-25, -12]
    bins: 52
    solar_magnitude: 4.76 # r, shifted to z = 0.1
    references:
      Loveday et al. (2015), all galaxies:
        model: schechter
        H0: 100
        parameters: {alpha: -1.26, M_star: -20.71, log_phi_star: -2.02}
    reference_density:
      label: J. Loveday, all three fields, P = Q = 1
      file: data:gama/radial_density.fits
      redshift: zbin
      delta: delta_av
