"""The published luminosity functions that a survey file names for comparison."""

from collections.abc import Mapping

from phistar.errors import PhistarError
from phistar.models.base import Model
from phistar.models.standard import model_from_user
from phistar.settings.luminosity import ReferenceLF
from phistar.survey.scale import Scale
from phistar.survey.selection import Selection


def hubble_ratio(label: str, quoted: float | None, hubble: float, scale: Scale | None) -> float:
    """The survey's H₀, `hubble`, over that for which the published `label` is `quoted`.

    Luminosities and masses go as H₀⁻². Any other `scale` must be quoted for the survey's H₀.
    """
    if quoted not in (None, hubble) and scale and scale.name == "log_x" and not scale.solar_masses:
        raise PhistarError(
            f"how {scale.title} depends on H0 is not known: quote {label!r} for H0 = {hubble:g}"
        )
    return hubble / (quoted or hubble)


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
        model = model_from_user(reference.model, reference.parameters)
        models[label] = model.in_other_h0(hubble_ratio(label, reference.H0, hubble, scale))
    return models
