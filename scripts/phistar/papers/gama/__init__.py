"""Loveday et al. (2015): GAMA's luminosity function and its evolution."""
