"""The published luminosity functions that a survey file names for comparison."""

from collections.abc import Mapping

from phistar.errors import PhistarError
from phistar.models.base import Model
from phistar.models.standard import model_from_user
from phistar.settings.luminosity import ReferenceLF
from phistar.survey.selection import Selection


def reference_models(
    references: Mapping[str, ReferenceLF], selection: Selection
) -> dict[str, Model]:
    """Each of the `references` as a model, by its label, converted to the H₀ of `selection`.

    A reference must be in the survey's measure: with `M_star`, `log_L_star` or `log_x_star`.
    """
    hubble = selection.distances.H0
    star, scale = selection.scale.knee, selection.scale
    models: dict[str, Model] = {}
    for label, reference in references.items():
        if star not in reference.parameters:
            raise PhistarError(f"the reference {label!r} needs {star}, as this survey uses that")
        if reference.H0 not in (None, hubble) and scale.name == "log_x" and not scale.solar_masses:
            raise PhistarError(
                f"how {scale.title} depends on H0 is not known: quote {label!r} for H0 = {hubble:g}"
            )
        model = model_from_user(reference.model, reference.parameters)
        models[label] = model.in_other_h0(hubble / (reference.H0 or hubble))
    return models
