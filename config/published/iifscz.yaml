paper: Wang & Rowan-Robinson (2010)
title: "The Imperial IRAS-FSC Redshift Catalogue: luminosity functions, evolution and galaxy bias"
surveys: [iifscz, iras_2mrs, rbgs, twomrs, iifscz_extract, iifscz_sim]
caveats:
  iifscz: >-
    The clustering samples leave out photometric redshifts, a cut that the paper does not state, and
    apply each galaxy's K-correction. Both move the counts of Tables 2 and 3.
  iras_2mrs: Shallower than the IIFSCz, and not corrected for evolution.
  rbgs: Far shallower than the IIFSCz, not corrected for evolution, and with α held at the paper's.
simulation: iifscz_sim
conventions: Distances and luminosities are for H₀ = 72 km/s/Mpc, unless a row says otherwise.
contents:
  - {label: Section 2, shows: The sample, sources: ["Section 2, as 90% of about 22,500"]}
  - label: Figure 1
    shows: The infrared templates
    files: [iifscz/templates.png]
    note: We use the SWIRE spectra, for want of the paper's own.
  - label: Figure 2
    shows: The distribution of redshifts
    files: [selection_function/redshifts.png]
    surveys: &at_60_microns [iifscz, iras_2mrs, rbgs, iifscz_sim]
  - label: Figure 3
    shows: The redshifts of each infrared type
    files: [luminosity_function/population_redshifts.png]
    surveys: &by_type [iifscz, iifscz_sim]
  - {label: Figure 4, shows: Luminosities under two K-corrections, files: [iifscz/k_corrections.png]}
  - label: Figure 5
    shows: The luminosity function in redshift slices, uncorrected for evolution
    files: [luminosity_function/slices.png]
    surveys: *at_60_microns
  - label: Figure 6
    shows: The same for each infrared type
    files: [luminosity_function/population_slices.png]
    surveys: *by_type
  - label: Table 1
    shows: Rates of density evolution
    files: [density_evolution/rates.ecsv]
    surveys: *at_60_microns
    note: The paper's rows from earlier surveys are not repeated here.
  - label: Figure 7
    shows: The selection function and its slope
    files: [selection_function/selection.png]
    surveys: *at_60_microns
    sources: [Eq. 16]
  - label: Figure 8
    shows: The luminosity function by each estimator
    files: [luminosity_function/estimators.png]
    surveys: *at_60_microns
    sources: [Eq. 20, "Eq. 20, converted"]
    note: This is the paper's left panel. Its right panel is among the slices of our Figure 5, if the survey file lists corrected ones.
  - label: Figure 9
    shows: The luminosity function of each infrared type
    files: [luminosity_function/population_functions.png]
    surveys: *by_type
  - {label: Section 3.3, shows: Further results on the luminosity function}
  - label: Section 3.4
    shows: The effect of photometric redshifts
    files: [luminosity_function/photometric_redshifts.ecsv]
    surveys: *by_type
  - label: Table 2
    shows: The clustering of volume-limited samples
    files: [clustering/samples.ecsv, clustering/fits.ecsv]
    surveys: *by_type
    columns: [lowest log L60, mean log L60, galaxies, r0, γ, mean log L_IR, SFR]
    note: The error of each published count is its square root, which we add for the verdict.
  - {label: Figure 10, shows: Relative bias against luminosity, files: [clustering/bias.png], surveys: *by_type}
  - label: Figure 11
    shows: Projected correlation functions
    files: [clustering/correlation_functions.png]
    surveys: *by_type
  - label: Table 3
    shows: The clustering of flux-limited samples
    files: [clustering/samples.ecsv, clustering/fits.ecsv]
    surveys: *by_type
    columns: [mean log L60, galaxies, r0, γ]
  - {label: Section 4.4, shows: The ratio of two types' bias}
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
  - label: Luminosity function log L*, for H0 = 100
    source: Eq. 20
    value: 8.67
    unit: dex(solLum)
    path: luminosity_function.sty.log_L_star
    surveys: [iras_2mrs, rbgs]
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
  - label: Bias of cirrus over M82 galaxies
    source: Section 4.4
    value: 1.25
    error: 0.07
    path: clustering.bias_ratios.cirrus_m82.paper.ratio
    surveys: [iifscz]
  - label: Bias of cool over warm galaxies
    source: Section 4.4
    value: 1.25
    error: 0.07
    path: clustering.bias_ratios.cool_warm.ratio
    surveys: [iras_2mrs]
    is_inconclusive: true
    note: >-
      F100/F60 > 2.3 stands in for the cirrus template. The sample's radial selection is not known, and
      another choice of it gives 0.6.
  # The paper gives no error on a count; these are Poisson's.
  - {label: V1 galaxies, source: Table 2, value: 1010, error: 32, path: clustering.V1.count, surveys: [iifscz]}
  - {label: V1 lowest log L60, source: Table 2, value: 9.00, path: clustering.V1.log_L_limit, surveys: [iifscz]}
  - {label: V1 mean log L60, source: Table 2, value: 9.48, path: clustering.V1.log_L_mean, surveys: [iifscz]}
  - {label: V1 r0, source: Table 2, value: 3.75, error: 0.46, unit: Mpc, path: clustering.V1.paper.r0, surveys: [iifscz]}
  - {label: V1 γ, source: Table 2, value: 2.55, error: 0.24, path: clustering.V1.paper.gamma, surveys: [iifscz]}
  - {label: V1 mean log L_IR, source: Table 2, value: 9.91, path: clustering.V1.log_L_IR_mean, surveys: [iifscz]}
  - {label: V1 SFR, source: Table 2, value: 1.00, unit: M☉/yr, path: clustering.V1.SFR, surveys: [iifscz]}
  - {label: V2 galaxies, source: Table 2, value: 2352, error: 48, path: clustering.V2.count, surveys: [iifscz]}
  - {label: V2 lowest log L60, source: Table 2, value: 9.60, path: clustering.V2.log_L_limit, surveys: [iifscz]}
  - {label: V2 mean log L60, source: Table 2, value: 9.94, path: clustering.V2.log_L_mean, surveys: [iifscz]}
  - {label: V2 r0, source: Table 2, value: 3.30, error: 0.21, unit: Mpc, path: clustering.V2.paper.r0, surveys: [iifscz]}
  - {label: V2 γ, source: Table 2, value: 1.67, error: 0.06, path: clustering.V2.paper.gamma, surveys: [iifscz]}
  - {label: V2 mean log L_IR, source: Table 2, value: 10.33, path: clustering.V2.log_L_IR_mean, surveys: [iifscz]}
  - {label: V2 SFR, source: Table 2, value: 2.87, unit: M☉/yr, path: clustering.V2.SFR, surveys: [iifscz]}
  - {label: V3 galaxies, source: Table 2, value: 3081, error: 56, path: clustering.V3.count, surveys: [iifscz]}
  - {label: V3 lowest log L60, source: Table 2, value: 9.96, path: clustering.V3.log_L_limit, surveys: [iifscz]}
  - {label: V3 mean log L60, source: Table 2, value: 10.24, path: clustering.V3.log_L_mean, surveys: [iifscz]}
  - {label: V3 r0, source: Table 2, value: 2.85, error: 0.24, unit: Mpc, path: clustering.V3.paper.r0, surveys: [iifscz]}
  - {label: V3 γ, source: Table 2, value: 1.69, error: 0.07, path: clustering.V3.paper.gamma, surveys: [iifscz]}
  - {label: V3 mean log L_IR, source: Table 2, value: 10.55, path: clustering.V3.log_L_IR_mean, surveys: [iifscz]}
  - {label: V3 SFR, source: Table 2, value: 5.71, unit: M☉/yr, path: clustering.V3.SFR, surveys: [iifscz]}
  - {label: V4 galaxies, source: Table 2, value: 3283, error: 57, path: clustering.V4.count, surveys: [iifscz]}
  - {label: V4 lowest log L60, source: Table 2, value: 10.22, path: clustering.V4.log_L_limit, surveys: [iifscz]}
  - {label: V4 mean log L60, source: Table 2, value: 10.46, path: clustering.V4.log_L_mean, surveys: [iifscz]}
  - {label: V4 r0, source: Table 2, value: 3.42, error: 0.35, unit: Mpc, path: clustering.V4.paper.r0, surveys: [iifscz]}
  - {label: V4 γ, source: Table 2, value: 1.74, error: 0.09, path: clustering.V4.paper.gamma, surveys: [iifscz]}
  - {label: V4 mean log L_IR, source: Table 2, value: 10.79, path: clustering.V4.log_L_IR_mean, surveys: [iifscz]}
  - {label: V4 SFR, source: Table 2, value: 9.56, unit: M☉/yr, path: clustering.V4.SFR, surveys: [iifscz]}
  - {label: V5 galaxies, source: Table 2, value: 2916, error: 54, path: clustering.V5.count, surveys: [iifscz]}
  - {label: V5 lowest log L60, source: Table 2, value: 10.42, path: clustering.V5.log_L_limit, surveys: [iifscz]}
  - {label: V5 mean log L60, source: Table 2, value: 10.64, path: clustering.V5.log_L_mean, surveys: [iifscz]}
  - {label: V5 r0, source: Table 2, value: 3.50, error: 0.43, unit: Mpc, path: clustering.V5.paper.r0, surveys: [iifscz]}
  - {label: V5 γ, source: Table 2, value: 1.66, error: 0.10, path: clustering.V5.paper.gamma, surveys: [iifscz]}
  - {label: V5 mean log L_IR, source: Table 2, value: 11.00, path: clustering.V5.log_L_IR_mean, surveys: [iifscz]}
  - {label: V5 SFR, source: Table 2, value: 14.50, unit: M☉/yr, path: clustering.V5.SFR, surveys: [iifscz]}
  - {label: V6 galaxies, source: Table 2, value: 2617, error: 51, path: clustering.V6.count, surveys: [iifscz]}
  - {label: V6 lowest log L60, source: Table 2, value: 10.58, path: clustering.V6.log_L_limit, surveys: [iifscz]}
  - {label: V6 mean log L60, source: Table 2, value: 10.80, path: clustering.V6.log_L_mean, surveys: [iifscz]}
  - {label: V6 r0, source: Table 2, value: 3.05, error: 0.45, unit: Mpc, path: clustering.V6.paper.r0, surveys: [iifscz]}
  - {label: V6 γ, source: Table 2, value: 1.60, error: 0.16, path: clustering.V6.paper.gamma, surveys: [iifscz]}
  - {label: V6 mean log L_IR, source: Table 2, value: 11.10, path: clustering.V6.log_L_IR_mean, surveys: [iifscz]}
  - {label: V6 SFR, source: Table 2, value: 20.76, unit: M☉/yr, path: clustering.V6.SFR, surveys: [iifscz]}
  - {label: V7 galaxies, source: Table 2, value: 2349, error: 48, path: clustering.V7.count, surveys: [iifscz]}
  - {label: V7 lowest log L60, source: Table 2, value: 10.72, path: clustering.V7.log_L_limit, surveys: [iifscz]}
  - {label: V7 mean log L60, source: Table 2, value: 10.92, path: clustering.V7.log_L_mean, surveys: [iifscz]}
  - {label: V7 r0, source: Table 2, value: 3.03, error: 1.08, unit: Mpc, path: clustering.V7.paper.r0, surveys: [iifscz]}
  - {label: V7 γ, source: Table 2, value: 1.83, error: 0.37, path: clustering.V7.paper.gamma, surveys: [iifscz]}
  - {label: V7 mean log L_IR, source: Table 2, value: 11.26, path: clustering.V7.log_L_IR_mean, surveys: [iifscz]}
  - {label: V7 SFR, source: Table 2, value: 27.68, unit: M☉/yr, path: clustering.V7.SFR, surveys: [iifscz]}
  - {label: MV1 galaxies, source: Table 2, value: 343, error: 19, path: clustering.MV1.count, surveys: [iifscz]}
  - {label: MV1 mean log L60, source: Table 2, value: 9.61, path: clustering.MV1.log_L_mean, surveys: [iifscz]}
  - {label: MV1 r0, source: Table 2, value: 3.39, error: 1.20, unit: Mpc, path: clustering.MV1.paper.r0, surveys: [iifscz]}
  - {label: MV1 γ, source: Table 2, value: 1.89, error: 0.42, path: clustering.MV1.paper.gamma, surveys: [iifscz]}
  - {label: MV1 mean log L_IR, source: Table 2, value: 9.97, path: clustering.MV1.log_L_IR_mean, surveys: [iifscz]}
  - {label: MV1 SFR, source: Table 2, value: 1.36, unit: M☉/yr, path: clustering.MV1.SFR, surveys: [iifscz]}
  - {label: MV2 galaxies, source: Table 2, value: 1050, error: 32, path: clustering.MV2.count, surveys: [iifscz]}
  - {label: MV2 mean log L60, source: Table 2, value: 10.01, path: clustering.MV2.log_L_mean, surveys: [iifscz]}
  - {label: MV2 r0, source: Table 2, value: 2.75, error: 0.39, unit: Mpc, path: clustering.MV2.paper.r0, surveys: [iifscz]}
  - {label: MV2 γ, source: Table 2, value: 1.63, error: 0.14, path: clustering.MV2.paper.gamma, surveys: [iifscz]}
  - {label: MV2 mean log L_IR, source: Table 2, value: 10.36, path: clustering.MV2.log_L_IR_mean, surveys: [iifscz]}
  - {label: MV2 SFR, source: Table 2, value: 3.40, unit: M☉/yr, path: clustering.MV2.SFR, surveys: [iifscz]}
  - {label: MV3 galaxies, source: Table 2, value: 1650, error: 41, path: clustering.MV3.count, surveys: [iifscz]}
  - {label: MV3 mean log L60, source: Table 2, value: 10.29, path: clustering.MV3.log_L_mean, surveys: [iifscz]}
  - {label: MV3 r0, source: Table 2, value: 2.60, error: 0.83, unit: Mpc, path: clustering.MV3.paper.r0, surveys: [iifscz]}
  - {label: MV3 γ, source: Table 2, value: 1.64, error: 0.24, path: clustering.MV3.paper.gamma, surveys: [iifscz]}
  - {label: MV3 mean log L_IR, source: Table 2, value: 10.57, path: clustering.MV3.log_L_IR_mean, surveys: [iifscz]}
  - {label: MV3 SFR, source: Table 2, value: 6.42, unit: M☉/yr, path: clustering.MV3.SFR, surveys: [iifscz]}
  - {label: MV4 galaxies, source: Table 2, value: 1984, error: 45, path: clustering.MV4.count, surveys: [iifscz]}
  - {label: MV4 mean log L60, source: Table 2, value: 10.49, path: clustering.MV4.log_L_mean, surveys: [iifscz]}
  - {label: MV4 r0, source: Table 2, value: 3.54, error: 0.46, unit: Mpc, path: clustering.MV4.paper.r0, surveys: [iifscz]}
  - {label: MV4 γ, source: Table 2, value: 1.89, error: 0.16, path: clustering.MV4.paper.gamma, surveys: [iifscz]}
  - {label: MV4 mean log L_IR, source: Table 2, value: 10.80, path: clustering.MV4.log_L_IR_mean, surveys: [iifscz]}
  - {label: MV4 SFR, source: Table 2, value: 10.30, unit: M☉/yr, path: clustering.MV4.SFR, surveys: [iifscz]}
  - {label: MV5 galaxies, source: Table 2, value: 1990, error: 45, path: clustering.MV5.count, surveys: [iifscz]}
  - {label: MV5 mean log L60, source: Table 2, value: 10.66, path: clustering.MV5.log_L_mean, surveys: [iifscz]}
  - {label: MV5 r0, source: Table 2, value: 3.38, error: 0.87, unit: Mpc, path: clustering.MV5.paper.r0, surveys: [iifscz]}
  - {label: MV5 γ, source: Table 2, value: 1.64, error: 0.20, path: clustering.MV5.paper.gamma, surveys: [iifscz]}
  - {label: MV5 mean log L_IR, source: Table 2, value: 11.01, path: clustering.MV5.log_L_IR_mean, surveys: [iifscz]}
  - {label: MV5 SFR, source: Table 2, value: 15.21, unit: M☉/yr, path: clustering.MV5.SFR, surveys: [iifscz]}
  - {label: MV6 galaxies, source: Table 2, value: 1880, error: 43, path: clustering.MV6.count, surveys: [iifscz]}
  - {label: MV6 mean log L60, source: Table 2, value: 10.81, path: clustering.MV6.log_L_mean, surveys: [iifscz]}
  - {label: MV6 r0, source: Table 2, value: 3.99, error: 1.08, unit: Mpc, path: clustering.MV6.paper.r0, surveys: [iifscz]}
  - {label: MV6 γ, source: Table 2, value: 2.01, error: 0.36, path: clustering.MV6.paper.gamma, surveys: [iifscz]}
  - {label: MV6 mean log L_IR, source: Table 2, value: 11.10, path: clustering.MV6.log_L_IR_mean, surveys: [iifscz]}
  - {label: MV6 SFR, source: Table 2, value: 21.13, unit: M☉/yr, path: clustering.MV6.SFR, surveys: [iifscz]}
  - {label: CV1 galaxies, source: Table 2, value: 624, error: 25, path: clustering.CV1.count, surveys: [iifscz]}
  - {label: CV1 mean log L60, source: Table 2, value: 9.42, path: clustering.CV1.log_L_mean, surveys: [iifscz]}
  - {label: CV1 r0, source: Table 2, value: 3.56, error: 0.43, unit: Mpc, path: clustering.CV1.paper.r0, surveys: [iifscz]}
  - {label: CV1 γ, source: Table 2, value: 2.41, error: 0.50, path: clustering.CV1.paper.gamma, surveys: [iifscz]}
  - {label: CV1 mean log L_IR, source: Table 2, value: 9.89, path: clustering.CV1.log_L_IR_mean, surveys: [iifscz]}
  - {label: CV1 SFR, source: Table 2, value: 0.86, unit: M☉/yr, path: clustering.CV1.SFR, surveys: [iifscz]}
  - {label: CV2 galaxies, source: Table 2, value: 1158, error: 34, path: clustering.CV2.count, surveys: [iifscz]}
  - {label: CV2 mean log L60, source: Table 2, value: 9.88, path: clustering.CV2.log_L_mean, surveys: [iifscz]}
  - {label: CV2 r0, source: Table 2, value: 4.27, error: 0.20, unit: Mpc, path: clustering.CV2.paper.r0, surveys: [iifscz]}
  - {label: CV2 γ, source: Table 2, value: 1.87, error: 0.06, path: clustering.CV2.paper.gamma, surveys: [iifscz]}
  - {label: CV2 mean log L_IR, source: Table 2, value: 10.34, path: clustering.CV2.log_L_IR_mean, surveys: [iifscz]}
  - {label: CV2 SFR, source: Table 2, value: 2.52, unit: M☉/yr, path: clustering.CV2.SFR, surveys: [iifscz]}
  - {label: CV3 galaxies, source: Table 2, value: 1157, error: 34, path: clustering.CV3.count, surveys: [iifscz]}
  - {label: CV3 mean log L60, source: Table 2, value: 10.17, path: clustering.CV3.log_L_mean, surveys: [iifscz]}
  - {label: CV3 r0, source: Table 2, value: 2.41, error: 1.01, unit: Mpc, path: clustering.CV3.paper.r0, surveys: [iifscz]}
  - {label: CV3 γ, source: Table 2, value: 1.51, error: 0.22, path: clustering.CV3.paper.gamma, surveys: [iifscz]}
  - {label: CV3 mean log L_IR, source: Table 2, value: 10.56, path: clustering.CV3.log_L_IR_mean, surveys: [iifscz]}
  - {label: CV3 SFR, source: Table 2, value: 4.93, unit: M☉/yr, path: clustering.CV3.SFR, surveys: [iifscz]}
  - {label: CV4 galaxies, source: Table 2, value: 972, error: 31, path: clustering.CV4.count, surveys: [iifscz]}
  - {label: CV4 mean log L60, source: Table 2, value: 10.39, path: clustering.CV4.log_L_mean, surveys: [iifscz]}
  - {label: CV4 r0, source: Table 2, value: 4.31, error: 1.12, unit: Mpc, path: clustering.CV4.paper.r0, surveys: [iifscz]}
  - {label: CV4 γ, source: Table 2, value: 1.84, error: 0.26, path: clustering.CV4.paper.gamma, surveys: [iifscz]}
  - {label: CV4 mean log L_IR, source: Table 2, value: 10.80, path: clustering.CV4.log_L_IR_mean, surveys: [iifscz]}
  - {label: CV4 SFR, source: Table 2, value: 8.12, unit: M☉/yr, path: clustering.CV4.SFR, surveys: [iifscz]}
  - {label: CV5 galaxies, source: Table 2, value: 580, error: 24, path: clustering.CV5.count, surveys: [iifscz]}
  - {label: CV5 mean log L60, source: Table 2, value: 10.56, path: clustering.CV5.log_L_mean, surveys: [iifscz]}
  - {label: CV5 r0, source: Table 2, value: 3.47, error: 2.16, unit: Mpc, path: clustering.CV5.paper.r0, surveys: [iifscz]}
  - {label: CV5 γ, source: Table 2, value: 1.69, error: 1.02, path: clustering.CV5.paper.gamma, surveys: [iifscz]}
  - {label: CV5 mean log L_IR, source: Table 2, value: 11.01, path: clustering.CV5.log_L_IR_mean, surveys: [iifscz]}
  - {label: CV5 SFR, source: Table 2, value: 11.99, unit: M☉/yr, path: clustering.CV5.SFR, surveys: [iifscz]}
  - {label: MF1 galaxies, source: Table 3, value: 1027, error: 32, path: clustering.MF1.count, surveys: [iifscz]}
  - {label: MF1 mean log L60, source: Table 3, value: 9.52, path: clustering.MF1.log_L_mean, surveys: [iifscz]}
  - {label: MF1 r0, source: Table 3, value: 3.52, error: 0.31, unit: Mpc, path: clustering.MF1.paper.r0, surveys: [iifscz]}
  - {label: MF1 γ, source: Table 3, value: 1.73, error: 0.11, path: clustering.MF1.paper.gamma, surveys: [iifscz]}
  - {label: MF2 galaxies, source: Table 3, value: 2205, error: 47, path: clustering.MF2.count, surveys: [iifscz]}
  - {label: MF2 mean log L60, source: Table 3, value: 10.11, path: clustering.MF2.log_L_mean, surveys: [iifscz]}
  - {label: MF2 r0, source: Table 3, value: 2.65, error: 0.50, unit: Mpc, path: clustering.MF2.paper.r0, surveys: [iifscz]}
  - {label: MF2 γ, source: Table 3, value: 1.62, error: 0.13, path: clustering.MF2.paper.gamma, surveys: [iifscz]}
  - {label: MF3 galaxies, source: Table 3, value: 2777, error: 53, path: clustering.MF3.count, surveys: [iifscz]}
  - {label: MF3 mean log L60, source: Table 3, value: 10.49, path: clustering.MF3.log_L_mean, surveys: [iifscz]}
  - {label: MF3 r0, source: Table 3, value: 3.96, error: 0.30, unit: Mpc, path: clustering.MF3.paper.r0, surveys: [iifscz]}
  - {label: MF3 γ, source: Table 3, value: 1.76, error: 0.10, path: clustering.MF3.paper.gamma, surveys: [iifscz]}
  - {label: CF1 galaxies, source: Table 3, value: 1710, error: 41, path: clustering.CF1.count, surveys: [iifscz]}
  - {label: CF1 mean log L60, source: Table 3, value: 9.34, path: clustering.CF1.log_L_mean, surveys: [iifscz]}
  - {label: CF1 r0, source: Table 3, value: 4.05, error: 0.20, unit: Mpc, path: clustering.CF1.paper.r0, surveys: [iifscz]}
  - {label: CF1 γ, source: Table 3, value: 1.78, error: 0.05, path: clustering.CF1.paper.gamma, surveys: [iifscz]}
  - {label: CF2 galaxies, source: Table 3, value: 2225, error: 47, path: clustering.CF2.count, surveys: [iifscz]}
  - {label: CF2 mean log L60, source: Table 3, value: 9.95, path: clustering.CF2.log_L_mean, surveys: [iifscz]}
  - {label: CF2 r0, source: Table 3, value: 3.15, error: 0.23, unit: Mpc, path: clustering.CF2.paper.r0, surveys: [iifscz]}
  - {label: CF2 γ, source: Table 3, value: 1.74, error: 0.07, path: clustering.CF2.paper.gamma, surveys: [iifscz]}
  - {label: CF3 galaxies, source: Table 3, value: 1440, error: 38, path: clustering.CF3.count, surveys: [iifscz]}
  - {label: CF3 mean log L60, source: Table 3, value: 10.35, path: clustering.CF3.log_L_mean, surveys: [iifscz]}
  - {label: CF3 r0, source: Table 3, value: 4.93, error: 0.31, unit: Mpc, path: clustering.CF3.paper.r0, surveys: [iifscz]}
  - {label: CF3 γ, source: Table 3, value: 2.02, error: 0.17, path: clustering.CF3.paper.gamma, surveys: [iifscz]}
