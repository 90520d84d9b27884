"""The joint stepwise maximum-likelihood method (Cole 2011; Loveday et al. 2015)."""
