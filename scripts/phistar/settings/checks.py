"""The checks that a survey file may skip, and how they refuse."""

from collections.abc import Collection
from typing import Literal

from phistar.errors import PhistarError

Check = Literal[
    "outside_footprint", "empty_footprint", "flux_limit", "redshift_limit", "repeats", "sed_band"
]


def refuse(skipped: Collection[Check], check: Check, cause: str) -> None:
    """Raise a PhistarError with the `cause` and how to skip `check`, unless that is `skipped`."""
    if check not in skipped:
        raise PhistarError(f"{cause}. If this is intended, add `skip_checks: [{check}]`")
