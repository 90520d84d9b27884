"""Checking the files that a `figures` block names, before any job runs."""

from phistar.analyses.published import read_points
from phistar.errors import PhistarError
from phistar.io.styles import read_style
from phistar.io.units import Unit
from phistar.settings.measurements import Band
from phistar.settings.survey import Population, Survey
from phistar.survey.scale import Scale


def check_figures(survey: Survey) -> None:
    """Raise a PhistarError if the `survey`'s style or published points could not be drawn."""
    try:
        if survey.figures.style:
            read_style(survey.figures.style)
        for label, overlay in survey.figures.overlay.items():
            is_function = overlay.analysis in ("luminosity_function", "jswml")
            scale = _stated_scale(survey, overlay.population) if is_function else None
            if overlay.file.exists():  # or else it is yet to be downloaded
                read_points(label, overlay, survey.cosmology.H0, scale)
    except PhistarError as error:
        raise PhistarError(f"{survey.name}: {error}") from None


def _stated_scale(survey: Survey, population: str | None) -> Scale | None:
    """A scale in the kind of unit that is measured, unless only the catalogue can tell that."""
    from phistar.survey.measures import quantity_scale

    own = survey.populations[population] if population else Population()
    part = next(iter(survey.parts.values()))
    is_own = own.given("quantity", "magnitude", "flux")
    if quantity := own.quantity if is_own else part.quantity:
        unit = Unit.parse(quantity.unit)
        return unit and quantity_scale(unit.name, quantity.label or quantity.column)
    if not (own.flux if is_own else part.columns.flux):
        return Scale()
    band = own.band or (Band() if is_own else survey.band)
    is_known = band.luminosity_unit or band.wavelength
    return Scale("log_L", band.luminosity_unit or "solLum") if is_known else None
