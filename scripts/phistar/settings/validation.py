"""The survey file's `validation` block."""

from pydantic import Field

from phistar.settings.base import Settings
from phistar.settings.simulation import InputClustering


class ValidationSettings(Settings):
    """`validation`: the number of `mocks` on which the estimators' bias and errors are measured."""

    mocks: int = Field(20, ge=2, le=10_000)
    populations: bool = True
    """Whether to analyse the survey's populations too."""
    clustering: InputClustering | None = None
    """For mocks of a real survey's luminosity function and evolution; by default, none."""
