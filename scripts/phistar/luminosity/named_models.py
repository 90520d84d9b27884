"""The named models, for import from `phistar.luminosity`."""

from phistar.models.standard import (
    DoublePowerLaw,
    DoubleSchechter,
    ModifiedSchechter,
    Saunders,
    Schechter,
    model_from_user,
)

__all__ = [
    "DoublePowerLaw",
    "DoubleSchechter",
    "ModifiedSchechter",
    "Saunders",
    "Schechter",
    "model_from_user",
]
