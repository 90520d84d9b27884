"""The library in a notebook: a fit in one call, and how results print, tabulate and plot."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
