title: The quasar luminosity function at 1450 Å, from SDSS and 2SLAQ
cosmology: {H0: 70}
band: {name: 1450 Å}
columns: {redshift: z, absolute_magnitude: M1450}
limits: {redshift: [0.6, 2.2]}  # any nearer, the hosts' light matters
evolution: {pivot: 1.4}
fields:
  sdss:
    catalogue: data:quasars/sdss_sample.dat
    footprint: {area: 6248 deg2}
    completeness:
      detection:
        {file: "data:quasars/sdss_detection.dat", redshift: z, absolute_magnitude: M1450, probability: p}
  # 2SLAQ is cut where its faint end is unreliable, as by Kulkarni, Worseck & Hennawi (2019).
  # Its tables of detection end at z = 2.15.
  2slaq_ngp_1: &ngp
    catalogue: data:quasars/2slaq_ngp_sample.dat
    footprint: {area: 127.7 deg2}
    completeness:
      detection:
        {file: "data:quasars/2slaq_ngp_detection.dat", redshift: z, absolute_magnitude: M1450, probability: p}
    limits: {redshift: [0.6, 0.8], absolute_magnitude: [null, -20.7]}
  2slaq_ngp_2: {<<: *ngp, limits: {redshift: [0.8, 1.2], absolute_magnitude: [null, -21.9]}}
  2slaq_ngp_3: {<<: *ngp, limits: {redshift: [1.2, 1.8], absolute_magnitude: [null, -22.5]}}
  2slaq_ngp_4: {<<: *ngp, limits: {redshift: [1.8, 2.15], absolute_magnitude: [null, -23.1]}}
  2slaq_sgp_1: &sgp
    catalogue: data:quasars/2slaq_sgp_sample.dat
    footprint: {area: 64.2 deg2}
    completeness:
      detection:
        {file: "data:quasars/2slaq_sgp_detection.dat", redshift: z, absolute_magnitude: M1450, probability: p}
    limits: {redshift: [0.6, 0.8], absolute_magnitude: [null, -20.7]}
  2slaq_sgp_2: {<<: *sgp, limits: {redshift: [0.8, 1.2], absolute_magnitude: [null, -21.9]}}
  2slaq_sgp_3: {<<: *sgp, limits: {redshift: [1.2, 1.8], absolute_magnitude: [null, -22.5]}}
  2slaq_sgp_4: {<<: *sgp, limits: {redshift: [1.8, 2.15], absolute_magnitude: [null, -23.1]}}
analyses:
  luminosity_function:
    model: double_power_law
    slices: [[1.0, 1.2], [1.4, 1.6], [1.8, 2.2]]
    evolving: {log_phi_star: 2, M_star: 2, alpha: 1, beta: 1}
    posterior: true
    density_range: [-30, -23]
