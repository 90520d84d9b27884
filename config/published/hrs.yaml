paper: Andreani et al. (2014), A&A 566, A70
title: The bivariate K-band-submillimetre luminosity functions of the local HRS galaxy sample
surveys: [hrs, hrs_sim]
simulation: hrs_sim
conventions: Distances and luminosities are for H₀ = 70 km/s/Mpc.
caveats:
  hrs: The galaxies are the paper's, but their K magnitudes come from another catalogue.
contents:
  - {label: Section 3, shows: The sample}
  - label: Fig. 1
    shows: K-band counts against the 2MASS luminosity function
    files: [hrs/k_band.png, hrs/k_band.ecsv]
  - label: Fig. 2
    shows: The late types' K luminosities, and a lognormal
    files: [populations/late/bivariate/k_250/marginals.png]
    sources: [Section 2.3]
    note: The counterpart is the panel at the top left.
  - label: Fig. 3
    shows: The late types in K and at 250 µm
    files: [populations/late/bivariate/k_250/density.png]
    note: The counterpart is the panel at the top left, here and in the next two figures.
  - {label: Fig. 4, shows: The late types in K and at 350 µm, files: [populations/late/bivariate/k_350/density.png]}
  - {label: Fig. 5, shows: The late types in K and at 500 µm, files: [populations/late/bivariate/k_500/density.png]}
  - {label: Figs. 6 to 8, shows: "Both types, after each band is made Gaussian", files: [hrs/gaussianised.png]}
  - label: Section 4.2
    shows: The correlations, and the test of late against early types
    files: [hrs/sensitivity.ecsv, hrs/gehan.ecsv]
  - label: Fig. A.1
    shows: How well two forms fit the late types' K luminosities
    files: [populations/late/bivariate/k_250/marginals.png, populations/late/bivariate/k_250/marginals.ecsv]
    sources: [Appendix A]
    note: The counterpart is the panel at the top right, from which the paper's diagonal is subtracted.
values:
  - {label: Late types, source: Section 3, value: 260, path: populations.late.sample.count, surveys: [hrs]}
  - {label: Early types, source: Section 3, value: 62, path: populations.early.sample.count, surveys: [hrs]}
  - {label: Volume, source: Section 3, value: 4539, unit: Mpc3, path: hrs.volume, surveys: [hrs]}
  - label: log of the greatest 250 µm luminosity
    source: Section 3
    value: 9
    unit: L☉
    path: hrs.log_brightest_250
    surveys: [hrs]
    note: The paper does not define its luminosity. Ours is νLν; a constant factor leaves ρ unchanged.
  - label: K-band density over 2MASS's, late types
    source: Fig. 1
    value: 1
    path: hrs.k_band.late.density_ratio
    surveys: [hrs]
    note: The paper says that the two agree. Their shapes are alike, but the HRS holds the Virgo cluster.
  - label: ρ, late types, 250 µm
    source: Section 4.2
    value: 0.93
    path: populations.late.bivariate.k_250.rho
    surveys: [hrs]
    note: >-
      None of the six ρ reproduces. The sensitivity table shows that Eq. 10 as misprinted would give
      values near the paper's: a hypothesis, found after the fact, with other K magnitudes than theirs.
  - {label: "ρ, late types, 350 µm", source: Section 4.2, value: 0.93, path: populations.late.bivariate.k_350.rho, surveys: [hrs]}
  - {label: "ρ, late types, 500 µm", source: Section 4.2, value: 0.91, path: populations.late.bivariate.k_500.rho, surveys: [hrs]}
  - {label: "ρ, all types, 250 µm", source: Section 4.2, value: 0.66, path: bivariate.k_250.rho, surveys: [hrs]}
  - {label: "ρ, all types, 350 µm", source: Section 4.2, value: 0.67, path: bivariate.k_350.rho, surveys: [hrs]}
  - {label: "ρ, all types, 500 µm", source: Section 4.2, value: 0.69, path: bivariate.k_500.rho, surveys: [hrs]}
  - {label: "Gehan's p, 250 µm", source: Section 4.2, value: 0.001, is_upper_bound: true, path: hrs.gehan.k_250.p_value, surveys: [hrs]}
  - {label: "Gehan's p, 350 µm", source: Section 4.2, value: 0.001, is_upper_bound: true, path: hrs.gehan.k_350.p_value, surveys: [hrs]}
  - {label: "Gehan's p, 500 µm", source: Section 4.2, value: 0.001, is_upper_bound: true, path: hrs.gehan.k_500.p_value, surveys: [hrs]}
  - label: Misfit of the lognormal, late types in K
    source: Appendix A
    value: 0.0011
    path: populations.late.bivariate.k_250.x.ecdf.lognormal.misfit
    surveys: [hrs]
    note: The paper does not define its "rms". Of the usual forms, √Σd²/N comes nearest.
  - label: Misfit of the Schechter function, late types in K
    source: Appendix A
    value: 0.0021
    path: populations.late.bivariate.k_250.x.ecdf.schechter.misfit
    surveys: [hrs]
  - label: Relative difference of the two lognormal fits, late types in K
    source: Section 2.3
    value: 0.02
    is_upper_bound: true
    path: hrs.k_fit_difference
    surveys: [hrs]
    note: The largest among exp μ, σ and L_min, between the likelihood and Appendix A's method.
