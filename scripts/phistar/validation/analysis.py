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
    """One mock's inputs, and what came of each: an estimate, or the failure of its fit."""

    truth: dict[str, float]
    outcomes: dict[str, Measurement | FitError]


@dataclass(frozen=True, eq=False)
class Validation:
    """By path in summary.json. `pulls` are each mock's (estimate − input) / error."""

    mocks: int
    recoveries: dict[str, Recovery]
    pulls: dict[str, Floats]
    failures: list[str]


def run_mocks(trials: Sequence[Trial], replicates: Iterable[int], *, seed: int) -> list[Mock]:
    """Each mock depends on the seed and its own number alone."""
    inputs = [trial.truth for trial in trials]
    if not any(inputs):
        raise PhistarError(
            "there is nothing to validate: none of the analyses fits a parameter that a mock "
            "takes as input"
        )
    mocks = []
    for replicate in replicates:
        mock = Mock({}, {})
        for trial, truth in zip(trials, inputs, strict=True):
            found = trial.run(replicate_rng(seed, replicate, f"mock {min(truth, default='')}"))
            failed = {
                f"{path}.": leaf for path, leaf in found.items() if isinstance(leaf, FitError)
            }
            for path, value in truth.items():
                failure = next((failed[part] for part in failed if path.startswith(part)), None)
                if outcome := found.get(path, failure):
                    mock.truth[path], mock.outcomes[path] = value, outcome
        mocks.append(mock)
    return mocks


def validate(mocks: Sequence[Mock]) -> Validation:
    """A parameter that is held fixed, or that fewer than two mocks gave, has no row."""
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
    return Validation(len(mocks), recoveries, pulls, list(failures))


def recovery_table(validation: Validation, *, fitted: bool) -> ResultTable:
    """`fitted` says that the mocks came from the model fitted to real data."""
    names = ("input", "mean", "bias", "bias_error", "scatter", "mean_error", "coverage", "failed")
    rows = validation.recoveries.values()
    columns = {name: np.array([getattr(row, name) for row in rows]) for name in names}
    source = "the model fitted to the data" if fitted else "the survey's simulation"
    return ResultTable(
        f"Recovery of the inputs over {validation.mocks} SIMULATED mocks, drawn from {source}.",
        {"parameter": list(validation.recoveries), **columns},
        notes={
            "coverage": "the fraction of 1 sigma intervals that hold the input; 0.68 is right",
            "units": "as in summary.json",
            "failures": validation.failures[:10],
        },
    )
