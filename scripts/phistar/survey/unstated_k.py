"""The notice for a survey that is deep enough to need a K-correction, and states none."""

from collections.abc import Collection

import numpy as np

from phistar.errors import notify
from phistar.settings.sample import UNSTATED_K
from phistar.survey.field_cuts import FieldGalaxies

TYPICAL_SLOPE = 1.1  # K / z in mag, as in the r band
KNEE_ERROR = 1.5  # in mag: about √N times the error of a Schechter function's M*


def notice_unstated_k(fields: Collection[FieldGalaxies]) -> None:
    """Give notice if `fields` omit `k_correction`, and a typical one would move M* by its error."""
    lacking = [each for each in fields if _lacks_k(each)]
    if not lacking:
        return
    redshift = np.concatenate([each.redshift for each in lacking])
    count = sum(len(each.redshift) for each in fields)
    shift, error = TYPICAL_SLOPE * redshift.sum() / count, KNEE_ERROR / np.sqrt(count)
    if shift > error:
        is_magnitude = lacking[0].band.is_magnitude
        example = "{polynomial: [0, 1.1]}" if is_magnitude else "{spectral_index: -2}"
        notify(
            "no_k_correction",
            "No `k_correction` is given, so none is made. A typical one would move the "
            f"luminosities by {shift:.2f} mag, and that of the knee is known to about {error:.2f}. "
            f"Give the band's, as in `k_correction: {example}`, or write `k_correction: none`",
        )


def _lacks_k(field: FieldGalaxies) -> bool:
    """Absolute magnitudes and line fluxes need none, and nor does a survey of distances."""
    is_exempt = field.band.is_absolute or field.band.unit == "Jy km/s"
    settings = field.settings
    return settings.k_correction == UNSTATED_K and not (is_exempt or settings.columns.distance)
