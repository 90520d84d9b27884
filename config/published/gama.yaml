paper: Loveday et al. (2015), MNRAS 451, 1540
title: "Galaxy and Mass Assembly (GAMA): maximum likelihood determination of the luminosity function and its evolution"
surveys: [gama, gama_g09, gama_patches, gama_sim]
caveats:
  gama_g09: >-
    One field, from z = 0.01, with one K(z), and P and Q held at the paper's. It has no completeness
    weights, which would raise the faint end, and one patch that was checked lacks 9% of its galaxies.
  gama_patches: 12 deg² that are 22% overdense, at 0.039 < z < 0.263, with P and Q held at the paper's.
simulation: gama_sim
conventions: Distances and magnitudes are for H₀ = 100 km/s/Mpc, so M stands for M − 5 log h.
contents:
  - {label: Section 2, shows: The sample and its weights}
  - label: Fig. 1
    shows: Differences between two measures of magnitude
    files: [photometry/magnitude_differences.png]
    surveys: [gama, gama_sim]
  - label: Table 1
    shows: Why the two magnitudes disagree
    note: The authors classified these targets by eye, and phistar does not look at images.
  - label: Fig. 2
    shows: Redshift success against fibre magnitude
    files: [photometry/redshift_success.png]
    surveys: [gama, gama_sim]
    sources: [Eq. 1]
  - {label: Fig. 3, shows: The completeness weights, files: [photometry/weights.png], surveys: [gama, gama_sim]}
  - label: Fig. 4
    shows: Not identified
    note: >-
      The text that we worked from lacks the paper's captions and its sections 5 to 8. It does not
      say what this figure shows, nor how those after Fig. 5 are numbered.
  - label: Fig. 5
    shows: The degeneracy of density and luminosity evolution
    files: [jswml/evolution.png]
    surveys: [gama, gama_sim]
    sources: [Abstract, "The paper, as quoted by DESI's code; the abstract has 1.0", "The paper, as quoted by DESI's code"]
  - label: Later figures
    shows: The luminosity function and the radial overdensity
    files: [jswml/luminosity_function.png, jswml/slices.png, jswml/overdensity.png]
    sources: ["The paper's fit, as quoted by DESI's code", "The paper's, converted"]
    note: Our text of the paper lacks these figures, so their order and layout here are our own.
  - label: Later figures, by colour
    shows: The luminosity functions of blue and red galaxies
    files: [jswml/populations.png]
values:
  - label: Galaxies in the sample
    source: Section 2
    value: 173527
    path: sample.count
    surveys: [gama]
    note: The paper has TilingCat v43 and a list of bright stars; the public table is v46.
  - label: Targets near a brighter star
    source: Section 2
    value: 0.05
    path: photometry.bright_neighbour_share
    surveys: [gama]
    note: Needs the list of bright stars, which is not public.
  - label: Other targets whose Petrosian and Sérsic magnitudes differ by over 2
    source: Section 2
    value: 487
    path: photometry.discrepant_magnitudes
    surveys: [gama]
  - label: Targets without a reliable redshift
    source: Section 2
    value: 0.012
    path: photometry.unreliable_redshift_share
    surveys: [gama]
  - {label: Redshift success a, source: Eq. 1, value: 2.55, unit: mag-1, path: photometry.redshift_success.a, surveys: [gama]}
  - {label: Redshift success b, source: Eq. 1, value: 22.42, unit: mag, path: photometry.redshift_success.b, surveys: [gama]}
  - {label: Redshift success c, source: Eq. 1, value: 2.24, path: photometry.redshift_success.c, surveys: [gama]}
  - {label: Share of weights below 2, source: Section 2, value: 0.995, path: photometry.weights.share_below_2, surveys: [gama]}
  - {label: Weights above the cap, source: Section 2, value: 297, path: photometry.weights.capped, surveys: [gama]}
  - {label: Mean weight before the cap, source: Section 2, value: 1.12, path: photometry.weights.mean_uncapped, surveys: [gama]}
  - {label: Mean weight after the cap, source: Section 2, value: 1.09, path: photometry.weights.mean, surveys: [gama]}
  - label: Luminosity evolution Q
    source: The paper, as quoted by DESI's code; the abstract has 1.0
    value: 1.03
    path: jswml.lf_redshift.Q
    surveys: [gama]
    note: G09 has no colours and the patches are too shallow, so both hold P and Q at these values.
  - label: Density evolution P
    source: The paper, as quoted by DESI's code; the abstract has 1.0
    value: 1.00
    path: jswml.lf_redshift.P
    surveys: [gama]
  - label: Q, with the paper's jackknife variances
    source: The paper, as quoted by DESI's code
    value: 1.03
    path: jswml.jackknife_variances.Q
    surveys: [gama]
    note: In simulations these variances bias Q low and P high.
  - label: P, with the paper's jackknife variances
    source: The paper, as quoted by DESI's code
    value: 1.00
    path: jswml.jackknife_variances.P
    surveys: [gama]
  - {label: "Ridge: Q at P = 0", source: Abstract, value: 1.4, path: jswml.lf_redshift.ridge_intercept, surveys: [gama]}
  - {label: "Ridge: dQ/dP", source: Abstract, value: -0.4, path: jswml.lf_redshift.ridge_slope, surveys: [gama]}
  - label: Schechter α
    source: The paper's fit, as quoted by DESI's code
    value: -1.26
    path: jswml.schechter.alpha
    surveys: [gama, gama_g09, gama_patches]
  - label: Schechter M*
    source: The paper's fit, as quoted by DESI's code
    value: -20.71
    unit: mag
    path: jswml.schechter.M_star
    surveys: [gama, gama_patches]
  - label: Schechter M*, in G09's magnitudes
    source: The paper's, converted
    value: -20.80
    unit: mag
    path: jswml.schechter.M_star
    surveys: [gama_g09]
    note: G09's magnitudes are 0.087 brighter than the paper's SDSS Petrosian ones.
  - label: Schechter log φ*
    source: The paper's fit, as quoted by DESI's code
    value: -2.02
    unit: dex(Mpc-3)
    path: jswml.schechter.log_phi_star
    surveys: [gama, gama_g09, gama_patches]
