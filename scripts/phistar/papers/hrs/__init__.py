"""Andreani et al. (2014): the bivariate luminosity function of the Herschel Reference Survey."""
