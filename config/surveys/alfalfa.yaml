title: The H I mass and width functions of ALFALFA's α.40 catalogue
catalogue: data:alfalfa/a40.csv
cosmology: {H0: 70}  # that of the catalogue's flow model
band: {name: H I}
columns:
  id: AGCNr
  ra: RAdeg_HI
  dec: Decdeg_HI
  distance: {name: Dist, unit: Mpc}
  flux: {name: HIflux, unit: Jy km/s}
cuts:
  - HIcode == 1  # the only class that is complete
  - W50 >= 20
  - 1e6 <= 2.356e5 * Dist**2 * HIflux <= 1e11
quantity: {column: 2.356e5 * Dist**2 * HIflux, unit: solMass, label: H I mass}
limits:
  # A broad line needs more flux to be detected (Haynes et al. 2011).
  flux: [{column: "10 ** max(0.5 * log10(W50) - 1.207, log10(W50) - 2.457)"}, null]
  distance: [2, 200]
footprint:
  boxes:
    - {ra: [112.5, 247.5], dec: [4, 16]}
    - {ra: [112.5, 247.5], dec: [24, 28]}
    - {ra: [330, 45], dec: [14, 16]}
    - {ra: [330, 45], dec: [24, 32]}
analyses:
  luminosity_function:
    range: [6, 11]
    bins: 25
    references:
      Martin et al. (2010):
        {model: schechter, H0: 70, parameters: {alpha: -1.33, log_x_star: 9.96, log_phi_star: -2.319}}
populations:
  width:
    quantity: {column: W50, unit: km/s, label: Line width}
    analyses:
      luminosity_function: {range: [1.3, 2.9], bins: 16}
