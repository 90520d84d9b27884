"""The keys of `analyses.clustering` that decide how a power law is fitted to w_p."""

from phistar.settings.base import Range, Settings


class PowerLawSettings(Settings):
    """`fit_range` is in r_p, in Mpc."""

    fit_range: Range | None = None
