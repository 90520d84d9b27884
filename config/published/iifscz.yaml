paper: Wang & Rowan-Robinson (2010)
title: "The Imperial IRAS-FSC Redshift Catalogue: luminosity functions, evolution and galaxy bias"
surveys: [iifscz, iras_2mrs, rbgs, twomrs, iifscz_extract, iifscz_sim]
values:
  - label: Galaxies with a redshift
    source: Section 2, as 90% of about 22,500
    value: 20250
    error: 250
    path: sample.count
    surveys: [iifscz]
    note: The error stands for the rounding of both printed figures.
  - label: Galaxies per steradian, 0.003 < z < 0.2
    source: Section 3.3
    value: 2567
    unit: sr-1
    path: selection_function.surface_density
    surveys: [iifscz]
    note: Ours counts the sources without a redshift too, through the weights.
  - label: Luminosity function α
    source: Eq. 20
    value: 1.29
    path: luminosity_function.sty.alpha
    surveys: [iifscz, iras_2mrs]
    note: &stand_in The paper gives no errors. iras_2mrs is shallower, and not corrected for evolution.
  - label: Luminosity function log L*, for H0 = 100
    source: Eq. 20
    value: 8.67
    unit: dex(solLum)
    path: luminosity_function.sty.log_L_star
    surveys: [iras_2mrs, rbgs]
    note: *stand_in
  - label: Luminosity function log L*, for H0 = 72
    source: Eq. 20, converted
    value: 8.96
    unit: dex(solLum)
    path: luminosity_function.sty.log_L_star
    surveys: [iifscz]
  - label: Luminosity function σ
    source: Eq. 20
    value: 0.72
    path: luminosity_function.sty.sigma
    surveys: [iifscz, iras_2mrs, rbgs]
    note: *stand_in
  - label: Density evolution P, 0.01 < z < 0.1
    source: Table 1
    value: 4.3
    error: 0.9
    path: density_evolution.slices.z0p01_0p1.P
    surveys: [iifscz, rbgs]
    note: The RBGS is too shallow to tell this from no evolution.
  - {label: "Density evolution P, 0.02 < z < 0.1", source: Table 1, value: 3.4, error: 0.9, path: density_evolution.P, surveys: [iifscz]}
  - {label: "Density evolution P, 0.02 < z < 0.2", source: Table 1, value: 2.1, error: 0.6, path: density_evolution.slices.z0p02_0p2.P, surveys: [iifscz]}
  - {label: "Einstein–de Sitter P, 0.01 < z < 0.1", source: Table 1, value: 4.7, error: 0.9, path: density_evolution.Om0_1.z0p01_0p1.P, surveys: [iifscz]}
  - {label: "Einstein–de Sitter P, 0.02 < z < 0.1", source: Table 1, value: 3.2, error: 0.9, path: density_evolution.Om0_1.z0p02_0p1.P, surveys: [iifscz]}
  - {label: "Einstein–de Sitter P, 0.02 < z < 0.2", source: Table 1, value: 2.3, error: 0.6, path: density_evolution.Om0_1.z0p02_0p2.P, surveys: [iifscz]}
  - {label: "Luminosity evolution Q, 0.02 < z < 0.1", source: Section 3.3, value: 1.7, path: density_evolution.Q, surveys: [iifscz]}
  - label: Selection function α
    source: Eq. 16
    value: 0.999
    error: 0.076
    path: selection_function.alpha
    surveys: [iifscz]
    note: The four parameters are strongly degenerate, so compare the curves in the figure.
  - {label: Selection function β, source: Eq. 16, value: 3.587, error: 0.169, path: selection_function.beta, surveys: [iifscz]}
  - {label: Selection function γ, source: Eq. 16, value: 2.001, error: 0.165, path: selection_function.gamma, surveys: [iifscz]}
  - {label: Selection function z*, source: Eq. 16, value: 0.0339, error: 0.0014, path: selection_function.z_star, surveys: [iifscz]}
  - {label: Mean scatter of φ from photometric redshifts, source: Section 3.4, value: 0.04, path: luminosity_function.photometric_redshifts.mean_scatter, surveys: [iifscz]}
  - {label: Largest scatter of φ from photometric redshifts, source: Section 3.4, value: 0.07, path: luminosity_function.photometric_redshifts.largest_scatter, surveys: [iifscz]}
  - {label: Mean Poisson error of φ, source: Section 3.4, value: 0.1, path: luminosity_function.photometric_redshifts.mean_poisson_error, surveys: [iifscz]}
  - {label: Largest Poisson error of φ, source: Section 3.4, value: 0.45, path: luminosity_function.photometric_redshifts.largest_poisson_error, surveys: [iifscz]}
  - label: log L above which M82 types outnumber cirrus
    source: Section 3.3
    value: 10.3
    unit: dex(solLum)
    note: Read from the figure of the types' luminosity functions; it needs the full catalogue.
