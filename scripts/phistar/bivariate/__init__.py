"""Bivariate luminosity functions from copulas, with upper limits and selection limits."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
