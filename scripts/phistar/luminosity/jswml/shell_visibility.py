"""Where galaxies lie and can be seen, counted in redshift shells."""

from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.statistics.interpolation import interpolate_evenly


@dataclass(frozen=True)
class ShellVisibility:
    """A `Visibility` in shells. S_ij is the fraction of shell j in which galaxy i is seen.

    Attributes
    ----------
    shell
        The index of the shell that holds each galaxy.
    near, far
        The ends of its visible intervals, with a row for each. A `far` of 3.25 means that it is
        seen to the end of shell 2, and in a quarter of the volume of shell 3.
    area_fraction
        The part of the survey's area that each interval covers.
    weight
        Its weight W_i.
    region
        Its jackknife region.
    """

    shell: Integers
    near: Floats
    far: Floats
    area_fraction: Floats
    weight: Floats
    region: Integers

    def over_shells(self, values: Floats) -> Floats:
        """Σ_j S_ij × `values`, for each galaxy i."""
        bounds, within = (0, len(values)), np.append(0, np.cumsum(values))
        total = np.zeros(len(self.shell))
        for near, far, area in zip(self.near, self.far, self.area_fraction, strict=True):
            inner = interpolate_evenly(near, bounds, within) if near.any() else 0
            total += area * (interpolate_evenly(far, bounds, within) - inner)
        return total

    def over_galaxies(self, values: Floats, shells: int, group: Integers | None = None) -> Floats:
        """Σ_i S_ij × `values`, with a column for each shell j and a row for each `group`."""
        rows = 1 if group is None else int(group.max(initial=0)) + 1
        start = 0 if group is None else group * shells
        whole, part = np.zeros((2, rows * shells))
        for near, far, area in zip(self.near, self.far, self.area_fraction, strict=True):
            for ends, signed in [(far, values * area)] + [(near, -values * area)] * bool(
                near.any()
            ):
                shell = np.minimum(ends.astype(np.intp), shells - 1)
                whole += np.bincount(start + shell, signed, len(whole))
                part += np.bincount(start + shell, signed * (ends - shell), len(whole))
        whole, part = whole.reshape(rows, shells), part.reshape(rows, shells)
        return np.asarray(np.cumsum(whole[:, ::-1], axis=1)[:, ::-1] - whole + part)
