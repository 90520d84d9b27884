"""Named numbers with their bootstrap errors, for a summary."""

from phistar.bivariate.bootstrap import Bootstrapped
from phistar.errors import FitError, attempt
from phistar.results import Measurement

Record = dict[str, Measurement]


def measure(numbers: Bootstrapped[dict[str, float]], unit: str | None = None) -> Record:
    """Add bootstrap errors, unless too many replicates fail. `unit` is that of the luminosities."""
    errors = attempt(numbers.error, lambda each: list(each.values()))
    return {
        name: Measurement(
            float(value),
            None if isinstance(errors, FitError) else float(errors[index]),
            unit if name.startswith("L_") else None,
        )
        for index, (name, value) in enumerate(numbers.best.items())
    }
