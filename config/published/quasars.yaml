paper: Kulkarni, Worseck & Hennawi (2019), MNRAS 488, 1035
title: Evolution of the AGN UV luminosity function from redshift 7.5
surveys: [quasars]
caveats:
  quasars: >-
    The samples and the tables of detection are the paper's own. The paper takes a slice's volume as
    the sum of the tiles whose centres have z_low ≤ z < z_high, which lies half a tile nearer than
    the quasars do; we integrate over the slice itself. Summed the paper's way, the same likelihood
    gives its values to 0.015, so that is the whole offset. We end 2SLAQ at z = 2.15, where its tables
    end. The paper calls the bright slope α and the faint one β. Its errors, about 0.7 of ours, are left out here.
values:
  - {label: "log φ*, z = 1.0 to 1.2", source: Fits in bins, value: -6.62, path: luminosity_function.slices.z1_1p2.poisson.log_phi_star, surveys: [quasars]}
  - {label: "M*, z = 1.0 to 1.2", source: Fits in bins, value: -25.24, path: luminosity_function.slices.z1_1p2.poisson.M_star, surveys: [quasars]}
  - {label: "Faint slope, z = 1.0 to 1.2", source: Fits in bins, value: -1.84, path: luminosity_function.slices.z1_1p2.poisson.alpha, surveys: [quasars]}
  - {label: "Bright slope, z = 1.0 to 1.2", source: Fits in bins, value: -4.24, path: luminosity_function.slices.z1_1p2.poisson.beta, surveys: [quasars]}
  - {label: "log φ*, z = 1.4 to 1.6", source: Fits in bins, value: -6.59, path: luminosity_function.slices.z1p4_1p6.poisson.log_phi_star, surveys: [quasars]}
  - {label: "M*, z = 1.4 to 1.6", source: Fits in bins, value: -25.77, path: luminosity_function.slices.z1p4_1p6.poisson.M_star, surveys: [quasars]}
  - {label: "Faint slope, z = 1.4 to 1.6", source: Fits in bins, value: -1.87, path: luminosity_function.slices.z1p4_1p6.poisson.alpha, surveys: [quasars]}
  - {label: "Bright slope, z = 1.4 to 1.6", source: Fits in bins, value: -4.35, path: luminosity_function.slices.z1p4_1p6.poisson.beta, surveys: [quasars]}
  - {label: "log φ*, z = 1.8 to 2.2", source: Fits in bins, value: -6.79, path: luminosity_function.slices.z1p8_2p2.poisson.log_phi_star, surveys: [quasars]}
  - {label: "M*, z = 1.8 to 2.2", source: Fits in bins, value: -26.35, path: luminosity_function.slices.z1p8_2p2.poisson.M_star, surveys: [quasars]}
  - {label: "Faint slope, z = 1.8 to 2.2", source: Fits in bins, value: -1.98, path: luminosity_function.slices.z1p8_2p2.poisson.alpha, surveys: [quasars]}
  - {label: "Bright slope, z = 1.8 to 2.2", source: Fits in bins, value: -4.26, path: luminosity_function.slices.z1p8_2p2.poisson.beta, surveys: [quasars]}
