"""The `luminosity_function` analysis of a survey file: its estimate, tables and figures."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, [], {"analysis": ["estimate"]})
