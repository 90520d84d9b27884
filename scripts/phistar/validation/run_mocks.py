"""Validation: the bias and interval coverage of each parameter, over mocks of a survey."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from phistar.arrays import Floats
from phistar.errors import FitError, PhistarError
from phistar.resampling.replicates import replicate_rng
from phistar.results import Measurement, ResultTable
from phistar.validation.recovery import Recovery, measure_recovery

if TYPE_CHECKING:
    from phistar.validation.trials import Trial


@dataclass(frozen=True)
class Mock:
    """The inputs and the results of one mock, by their paths in summary.json.

    Attributes
    ----------
    truth
        The input values, in the summary's units.
    outcomes
        The estimate of each, or the error with which its fit failed.
    unclustered
        Those that were estimated from unclustered galaxies.
    """

    truth: dict[str, float]
    outcomes: dict[str, Measurement | FitError]
    unclustered: set[str]


@dataclass(frozen=True, eq=False)
class Validation:
    """The recovery of each parameter over many mocks, by its path in summary.json.

    Attributes
    ----------
    mocks
        The number of mocks.
    recoveries
        Each parameter's bias, scatter and coverage.
    pulls
        Each parameter's (estimate − input) / error in every mock; NaN where either is missing.
    failures
        The distinct messages of the fits that failed.
    unclustered
        The parameters whose mocks have no clustering.
    """

    mocks: int
    recoveries: dict[str, Recovery]
    pulls: dict[str, Floats]
    failures: list[str]
    unclustered: list[str]

    @property
    def untested(self) -> str:
        """A sentence, after a space, on what unclustered mocks leave untested; or empty text."""
        if not self.unclustered:
            return ""
        some = len(self.unclustered), len(self.recoveries)
        which = "" if some[0] == some[1] else " of {} of the {} parameters".format(*some)
        return (
            f" The mocks{which} are unclustered on the sky, so they do not test the part of an "
            "error that clustering causes."
        )


def run_mocks(trials: Sequence[Trial], replicates: Iterable[int], *, seed: int) -> list[Mock]:
    """Run all `trials` once for each number in `replicates`.

    A mock depends only on the `seed` and its own number, so batches do not change the results.
    """
    inputs = [trial.truth for trial in trials]
    if not any(inputs):
        raise PhistarError(
            "there is nothing to validate: none of the analyses fits a parameter that a mock "
            "takes as input"
        )
    mocks = []
    for replicate in replicates:
        mock = Mock({}, {}, set())
        for trial, truth in zip(trials, inputs, strict=True):
            found = trial.run(replicate_rng(seed, replicate, f"mock {min(truth, default='')}"))
            failed = {
                f"{path}.": leaf for path, leaf in found.items() if isinstance(leaf, FitError)
            }
            for path, value in truth.items():
                failure = next((failed[part] for part in failed if path.startswith(part)), None)
                if outcome := found.get(path, failure):
                    mock.truth[path], mock.outcomes[path] = value, outcome
            mock.unclustered.update(() if trial.is_clustered else truth)
        mocks.append(mock)
    return mocks


def validate(mocks: Sequence[Mock]) -> Validation:
    """Measure each parameter's bias, scatter and coverage over the `mocks`.

    A parameter that is held fixed, or that fewer than two mocks gave, is left out. Raises
    `FitError` if none remains.
    """
    truth = {path: value for mock in mocks for path, value in mock.truth.items()}
    recoveries, pulls = {}, {}
    failures: dict[str, None] = {}  # a set that keeps its order
    for path, value in truth.items():
        outcomes = [mock.outcomes.get(path) for mock in mocks]
        failures |= {str(each): None for each in outcomes if isinstance(each, FitError)}
        found = [each if isinstance(each, Measurement) else Measurement(None) for each in outcomes]
        values, errors = np.array([(each.value, each.error) for each in found], dtype=float).T
        if len(np.unique(values[np.isfinite(values)])) > 1:
            recoveries[path] = measure_recovery(value, values, errors)
            pulls[path] = (values - value) / errors
    if not recoveries:
        cause = next(iter(failures), "all are held fixed")
        raise FitError(f"no parameter was fitted in two or more mocks: {cause}")
    unclustered = [path for path in recoveries if any(path in each.unclustered for each in mocks)]
    return Validation(len(mocks), recoveries, pulls, list(failures), unclustered)


def recovery_table(validation: Validation, *, fitted: bool) -> ResultTable:
    """A table with a row for each parameter, in the units of summary.json.

    `fitted` says that the mocks came from the model fitted to real data.
    """
    names = ("input", "mean", "bias", "bias_error", "scatter", "mean_error", "coverage", "failed")
    rows = validation.recoveries.values()
    columns = {name: np.array([getattr(row, name) for row in rows]) for name in names}
    source = "the model fitted to the data" if fitted else "the survey's simulation"
    key = "validation.clustering" if fitted else "simulation.clustering"
    remedy = f" For luminosity functions and evolution, {key} adds it."
    return ResultTable(
        f"Recovery of the inputs over {validation.mocks} SIMULATED mocks, drawn from {source}."
        + validation.untested
        + remedy * bool(validation.unclustered),
        {"parameter": list(validation.recoveries), **columns},
        notes={
            "coverage": "the fraction of 1 sigma intervals that hold the input; 0.68 is right",
            "units": "as in summary.json",
            "failures": validation.failures[:10],
            "unclustered": validation.unclustered,
        },
    )
