# Real rows, but no flux-limited sample: they show the templates' K-corrections, and nothing more.
title: The IIFSCz sources that Planck detected
catalogue:
  archive: iifscz
  files: {catalogue: "data:iras/iifscz_extract.dat"}
cosmology: {H0: 72, Om0: 0.3}
band: {wavelength: 60 um}
columns: {ra: ra, dec: dec, redshift: z, flux: {name: S60, unit: Jy}}
redshift_frame: local_group
limits:
  flux: [0.36 Jy, null]
  redshift: [0.003, 4]
footprint:
  boxes: [{glat: [20, 90]}, {glat: [-90, -20]}]
k_correction:
  by_type:
    column: template
    # The SWIRE templates stand in for Rowan-Robinson's.
    # The response is to energy, though its header says photons: see docs/iifscz.md.
    types:
      1: {template: {spectrum: "data:iras/template_sc.sed", response: "data:iras/response_60um.dat", counts: energy}}
      2: {template: {spectrum: "data:iras/template_m82.sed", response: "data:iras/response_60um.dat", counts: energy}}
      3: {template: {spectrum: "data:iras/template_arp220.sed", response: "data:iras/response_60um.dat", counts: energy}}
      4: {template: {spectrum: "data:iras/template_torus.sed", response: "data:iras/response_60um.dat", counts: energy}}
      # A source seen at 60 µm only is given the M82 template by the authors.
      5: {template: {spectrum: "data:iras/template_m82.sed", response: "data:iras/response_60um.dat", counts: energy}}
