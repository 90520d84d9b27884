"""The survey's model, ranked against others."""

from phistar.analyses.luminosity_function.fit import fit_options
from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.errors import FitError, attempt, required
from phistar.luminosity.goodness import rank_models
from phistar.luminosity.own_model import Kind
from phistar.luminosity.sty import fit_sty
from phistar.models.standard import MODELS
from phistar.results import Measurement, ResultTable, Summary, records_table
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample


def compare_models(
    sample: Sample, settings: LuminosityFunctionSettings, whole: LuminosityResult
) -> tuple[ResultTable, Summary]:
    """Rank the model of the `settings` and those of `compare`, by the likelihood of `sty`.

    The outliers and range of the `whole` sample's result hold for all. `fixed` holds only in the
    survey's own model, since one name means different things in different models.
    """
    sample, settings = whole.as_fitted(sample.sliced(settings.redshift), settings.unevolving)
    sample = sample.corrected(P=settings.P, Q=settings.Q)
    options = fit_options(sample, settings, whole.edges)
    own = settings.model or whole.scale.usual_model
    own = own if isinstance(own, str) else "own"
    named = MODELS if settings.compare is True else settings.compare or ()
    kinds: dict[str, Kind] = {name: MODELS[name] for name in named} | {own: options["form"]}

    # The model that allows the longest tail sets the fewest galaxies aside.
    fits = [
        attempt(fit_sty, sample, kind, bounds=options["bounds"], errors=False)
        for kind in kinds.values()
    ]
    base = required(
        min(fits, key=lambda fit: len(sample) if isinstance(fit, FitError) else len(fit.outliers))
    )
    rankings = rank_models(base, kinds, {own: settings.fixed})
    scored = [each for each in rankings.values() if not isinstance(each, FitError)]
    records = {}
    for name, ranking in rankings.items():
        if isinstance(ranking, FitError):
            records[name] = {"failure": Measurement(str(ranking))}
            continue
        records[name] = {
            "parameters": Measurement(ranking.parameters),
            "ln_likelihood": Measurement(ranking.ln_likelihood),
            "delta_AIC": Measurement(ranking.aic - min(each.aic for each in scored)),
            "delta_BIC": Measurement(ranking.bic - min(each.bic for each in scored)),
        }
    table = records_table(
        "Models of the luminosity function, with the best by BIC first.",
        [{"model": Measurement(name), **record} for name, record in records.items()],
    )
    best = Measurement(next(iter(rankings)) if scored else None)
    return table, {"luminosity_function": {"best_model": best, "models": records}}
