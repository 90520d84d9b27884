title: GAMA's G09 field, without colours
catalogue: data:gama/g09_galaxies.dat
band: {name: r}
columns: {id: UberID, ra: RA, dec: DEC, redshift: Z, magnitude: Rpetro}
limits:
  magnitude: [null, 19.65]
  redshift: [0.01, 0.65]
footprint:
  boxes: [{ra: [129, 141], dec: [-2, 3]}]
# With no colours, all take the curve for a rest-frame g − r of 0.78 (Smith et al. 2017).
k_correction:
  colour_tables: {band: data:gama/k_correction_r.dat, rest_colour: 0.78}
evolution: {Q: 1.03, pivot: 0.1}
analyses:
  jswml:
    # One K(z) for all galaxies cannot test the evolution, so it is held at the paper's.
    P: 1.0
    Q: 1.03
    regions: 9
    redshift_bins: 64
    range: [-25, -12]
    solar_magnitude: 4.76 # r, shifted to z = 0.1
    references:
      # Rpetro is 0.087 mag brighter than the paper's SDSS Petrosian magnitude.
      Loveday et al. (2015), in these magnitudes:
        model: schechter
        H0: 100
        parameters: {alpha: -1.26, M_star: -20.80, log_phi_star: -2.02}
    reference_density:
      label: J. Loveday, P = Q = 1
      file: data:gama/radial_density.fits
      redshift: zbin
      delta: delta_g09
  angular_clustering: {}
  clustering:
    radial: jswml
    P: 1.0
    rp: {min: 0.25, max: 8, bins: 6}
    fiducial: {r0: 5}
    samples:
      V15: {volume_limited: 0.15}
      V25: {volume_limited: 0.25}
      V35: {volume_limited: 0.35}
      flux_limited: {redshift: [0.05, 0.35]}
