"""From a catalogue and the description of its survey to a flux-limited sample."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
