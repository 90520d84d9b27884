"""The base of copulas and marginals, which maps parameters to and from the optimiser's scales."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import ClassVar, Self

import numpy as np

from phistar.bivariate.newton import Range, Real

type Transform = tuple[Callable[[Real], Real], Callable[[Real], Real]]
"""From a parameter to the optimiser's scale, and back."""
LINEAR: Transform = np.positive, np.positive
LOG: Transform = np.log, np.exp


@dataclass(frozen=True)
class Family:
    """A parametric family of distributions, whose positional fields are its free parameters.

    Attributes
    ----------
    family
        The name by which a fit or a survey file selects it.
    transforms
        For each parameter, the functions to the optimiser's scale and back.
    ranges
        Each parameter's bounds, on the optimiser's scale.
    """

    family: ClassVar[str]
    transforms: ClassVar[tuple[Transform, ...]]
    ranges: ClassVar[tuple[Range, ...]]

    @classmethod
    def from_free(cls, free: Real, **held: Real) -> Self:
        """The member at the optimiser's coordinates `free`, with any keyword fields `held`."""
        return cls(*(back(free[n]) for n, (_, back) in enumerate(cls.transforms)), **held)

    @property
    def parameters(self) -> dict[str, Real]:
        """The fields by name."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def free(self) -> tuple[float, ...]:
        """This member's parameters on the optimiser's scales."""
        values = [getattr(self, each.name) for each in fields(self) if not each.kw_only]
        return tuple(forward(x) for (forward, _), x in zip(self.transforms, values, strict=True))
