"""A pair's ψ in Mpc⁻³ dex⁻² and the functions that follow from it, by the model and in bins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from phistar.analyses.bivariate.fits import PairProblem
from phistar.analyses.bivariate.records import measure
from phistar.arrays import Flags, Floats
from phistar.bivariate.binned import BinnedPair
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.psi import BivariateLF
from phistar.bivariate.volumes import PairInVolume
from phistar.errors import notify
from phistar.luminosity.cosmic_variance import cell_covariance, cosmic_modes
from phistar.resampling.replicates import jackknife_error
from phistar.results import Measurement, ResultTable, Summary, stacked
from phistar.settings.bivariate import Pair
from phistar.statistics.estimate import Estimate
from phistar.survey.populations import MAX_FRACTION_UNMEASURED
from phistar.survey.sample import Sample

REGIONS = 32
# The model's curves have this many points in a bin.
FINER = 4
GRID = 80
MOST_ERRORS_APART = 3
PSI_UNIT, PHI_UNIT = "Mpc-3 dex-2", "Mpc-3 dex-1"

type Values = tuple[Floats, Floats]
"""Values and their 1σ errors."""


@dataclass(frozen=True)
class _Modelled:
    """Anything that is proportional to the model's ψ, with its error.

    A bootstrap holds the number of galaxies fixed, and sees no clustering. `count_error` is the
    fractional error of the count that it so misses.
    """

    psi: Bootstrapped[BivariateLF]
    count_error: float

    def __call__(self, quantity: Callable[[BivariateLF], ArrayLike]) -> Values:
        found = self.psi.select(lambda each: np.asarray(quantity(each), dtype=float))
        return found.best, np.hypot(found.error(np.asarray), self.count_error * found.best)


class _Binned:
    """Sums of w/V over the cells of a `BinnedPair`, with the errors of a luminosity function."""

    def __init__(
        self, sample: Sample, volume: PairInVolume, x_edges: Floats, y_edges: Floats
    ) -> None:
        self.x_edges, self.y_edges = x_edges, y_edges
        self._has_positions = bool(np.isfinite(sample.ra).any())
        region, density = sample.regions(REGIONS), sample.weight / sample.vmax
        grid = BinnedPair(volume.x, volume.y, x_edges, y_edges)
        self.detections = grid.detections
        self._number, self._left_out = grid.solve(density, region)
        self._variance = grid.sums(density**2, self._number)[0]
        shell, covariance = cell_covariance(sample, region)
        self._by_shell = grid.sums(density, self._number, shell)
        self._covariance = covariance[: len(self._by_shell), : len(self._by_shell)]

        self.mean_y = _mean_y(grid, self._number, volume, density)

        share = volume.number / volume.number.sum()
        whole = Estimate.from_influence(1.0, share, region)
        whole = whole.with_modes("cosmic_variance", cosmic_modes(shell, covariance, share[None]))
        in_bootstrap = share @ share - 1 / len(share)
        self.count_error = float(np.sqrt(whole.error[0] ** 2 - in_bootstrap))
        self.assumed_error = 0.0 if self._has_positions else whole.error_from("cosmic_variance")[0]

    def __call__(
        self,
        total: Callable[[Floats], Floats],
        factor: Floats | float = 1.0,
        *,
        measured_only: bool = False,
    ) -> Values:
        """`total` adds up cells, which are the last two axes of its argument, times a `factor`.

        `measured_only` leaves out the cosmic variance that is assumed for want of positions.
        """
        value, by_shell = total(self._number * factor), total(self._by_shell * factor)
        flat = by_shell.reshape(len(by_shell), -1)
        cosmic = np.sum(flat * (self._covariance @ flat), axis=0).reshape(value.shape)
        cosmic = cosmic * (self._has_positions or not measured_only)
        resampled = jackknife_error(total(self._left_out * factor)) ** 2
        return value, np.sqrt(
            np.maximum(total(self._variance * factor**2), resampled) + cosmic.clip(0)
        )

    def in_x_bins(self, x_edges: Floats) -> Callable[[Floats], Floats]:
        """What sums the cells within each bin of x; `x_edges` are among the grid's."""
        cell = np.searchsorted(x_edges, (self.x_edges[1:] + self.x_edges[:-1]) / 2) - 1
        member = np.pad(cell == np.arange(len(x_edges) - 1)[:, None], ((0, 0), (1, 1)))
        return lambda cells: member @ cells


def _mean_y(grid: BinnedPair, number: Floats, volume: PairInVolume, density: Floats) -> Floats:
    """In each cell, that of its detections, less the bias of their errors.

    What lies below all detections counts as 0, and what lies above them stays at its limit.
    """
    y = volume.y
    unbiased = y.value * np.exp(0 if y.error is None else -(y.error**2) / 2)

    def mean(rows: Flags) -> Floats:
        total, count = (grid.sums(each * density * rows, number)[0] for each in (unbiased, 1))
        return np.asarray(total / np.where(count > 0, count, np.inf))

    found = mean(~y.is_limit)
    found[:, -1] = mean(y.is_lower)[:, -1]
    return found


def per_volume(
    problem: PairProblem, pair: Pair, sample: Sample, psi: Bootstrapped[BivariateLF]
) -> tuple[dict[str, ResultTable], Summary]:
    """Tabulate and summarise ψ per volume, for a pair that has a `volume`.

    `pair` gives the units, `sample` is the survey's, and `psi` is `PairFits.psi`.
    """
    volume = problem.volume
    assert volume is not None
    if (lacking := 1 - len(problem.rows) / len(sample)) > MAX_FRACTION_UNMEASURED:
        notify(
            "unmeasured_pair",
            f"{lacking:.0%} of the sample lack {pair.x.column} or {pair.y.column}, and are missing "
            "from ψ per volume. Give their limits, or weight the others by `columns.weight`",
        )
    sample = sample.subset(problem.rows_fitted_by("joint"))
    x_edges, y_edges = problem.edges(0), problem.edges(1)
    binned = _Binned(sample, volume, np.union1d(x_edges, problem.x_bins), y_edges)
    modelled = _Modelled(psi, binned.count_error)
    notes = {"x": pair.x.column, "y": pair.y.column, **problem.integrated._asdict()}
    notes["log_x_range"] = list(problem.x_range)
    # An assumed cosmic variance can dwarf all else, and would hide the functions' shapes.
    shapes = _Modelled(psi, np.sqrt(binned.count_error**2 - binned.assumed_error**2))
    remark = ""
    if binned.assumed_error:
        remark = (
            f" Errors leave out a cosmic variance of {binned.assumed_error:.0%}, common to all."
        )
        notes["assumed_cosmic_variance"] = float(binned.assumed_error)
    tables = {
        "psi": _psi_table(x_edges, binned, shapes),
        "functions": _functions(problem, shapes, binned),
        "curves": _functions(problem, shapes, None),
        "model": _model_table(psi.best, x_edges, y_edges),
    }
    summary = _summary(problem, pair.y.unit, modelled, binned)
    return {
        name: replace(each, description=each.description + remark, notes=notes)
        for name, each in tables.items()
    }, summary


def _summary(
    problem: PairProblem, unit: str | None, modelled: _Modelled, binned: _Binned
) -> Summary:
    x_range, within = problem.x_range, binned.in_x_bins(np.array(problem.x_range))

    def measurement(found: Values, unit: str | None = None) -> Measurement:
        return Measurement(found[0].item(), found[1].item(), f"{unit or ''} Mpc-3".strip())

    def total(cells: Floats) -> Floats:
        return np.asarray(within(cells).sum(axis=-1))

    by_model = {
        "number_density": measurement(
            modelled(lambda each: each.number_in(x_range, [-np.inf, np.inf]))
        ),
        "density": measurement(modelled(lambda each: each.density_of_y(x_range)), unit),
    }
    of_y = "density_lower_limit" if problem.y.is_lower.any() else "density"
    counted = {
        "number_density": measurement(binned(total)),
        of_y: measurement(binned(total, binned.mean_y), unit),
    }
    for name in sorted(by_model.keys() & counted.keys()):
        # An assumed cosmic variance moves the model and the bins alike.
        found = binned(total, binned.mean_y if name == of_y else 1.0, measured_only=True)
        _check_agreement(problem.pair, name, by_model[name], measurement(found))
    copula = modelled.psi.select(lambda each: each.model.copula)
    return {
        **measure(copula.select(lambda each: {"tau": each.tau, **each.parameters})),
        "count": Measurement(len(problem.fitted_by("joint")[0])),
        "log_x_low": Measurement(x_range[0]),
        "log_x_high": Measurement(x_range[1]),
        "log_y_low": Measurement(modelled.psi.best.log_y_min),
        **by_model,
        "binned": counted,
    }


def _check_agreement(pair: Pair, name: str, model: Any, binned: Any) -> None:
    if abs(model.value - binned.value) > MOST_ERRORS_APART * binned.error > 0:
        notify(
            "poor_bivariate_model",
            f"The model of {pair.x.column} and {pair.y.column} gives "
            f"{model.value / binned.value:.2f} times the binned {name.replace('_', ' ')}. Either "
            "it fits poorly, so try another copula, or the survey is far from uniform",
        )


def _psi_table(x_edges: Floats, binned: _Binned, modelled: _Modelled) -> ResultTable:
    y_edges, summed = binned.y_edges, binned.in_x_bins(x_edges)
    area = np.outer(np.diff(x_edges), np.diff(y_edges))
    columns = {
        "log_x_low": x_edges[:-1, None],
        "log_x_high": x_edges[1:, None],
        "log_y_low": y_edges[:-1],
        "log_y_high": y_edges[1:],
        "detections": summed(binned.detections)[:, 1:-1].astype(int),
        **_named(
            "binned", binned(lambda cells: summed(cells)[..., 1:-1], measured_only=True), area
        ),
        **_named("model", modelled(lambda each: each.number_in(x_edges, y_edges)), area),
    }
    return ResultTable(
        "The bivariate function in bins: from the sum of w/V, and as the model's mean.",
        {name: np.broadcast_to(each, area.shape).ravel() for name, each in columns.items()},
        dict.fromkeys(list(columns)[-4:], PSI_UNIT),
    )


def _functions(problem: PairProblem, modelled: _Modelled, binned: _Binned | None) -> ResultTable:
    """The function of x; and that of y over the whole range of x, and then in each bin."""
    x_edges, y_edges, x_bins = problem.edges(0), problem.edges(1), problem.x_bins
    if binned is None:
        x_edges, y_edges = _finer(x_edges), _finer(y_edges)
    ranges = np.array(list(dict.fromkeys([problem.x_range, *pairwise(x_bins)])))

    def with_whole(by_bin: Floats) -> Floats:
        whole = by_bin.sum(axis=-2, keepdims=True)
        return np.concatenate([whole, by_bin], axis=-2)[..., : len(ranges), :]

    of_x = {"axis": "x", "log_x_low": x_edges[:-1], "log_x_high": x_edges[1:]}
    of_x |= {"low": x_edges[:-1], "high": x_edges[1:]}
    of_y = {"axis": "y", "log_x_low": ranges[:, :1], "log_x_high": ranges[:, 1:]}
    of_y |= {"low": y_edges[:-1], "high": y_edges[1:]}
    parts: list[dict[str, Any]] = [of_x, of_y]
    widths = np.diff(x_edges), np.diff(y_edges)
    if binned:
        in_x, in_bins = binned.in_x_bins(x_edges), binned.in_x_bins(x_bins)
        totals: list[Callable[[Floats], Floats]] = [
            lambda cells: in_x(cells).sum(axis=-1),
            lambda cells: with_whole(in_bins(cells))[..., 1:-1],
        ]
        for part, total, width in zip(parts, totals, widths, strict=True):
            part["detections"] = total(binned.detections).astype(int)
            part |= _named("binned", binned(total, measured_only=True), width)
    integrals: list[Callable[[BivariateLF], Floats]] = [
        lambda each: each.number_in(x_edges, [-np.inf, np.inf])[:, 0],
        lambda each: with_whole(each.number_in(x_bins, y_edges)),
    ]
    for part, integral, width in zip(parts, integrals, widths, strict=True):
        part |= _named("model", modelled(integral), width)
        part |= {
            name: np.broadcast_to(each, part["model"].shape).ravel() for name, each in part.items()
        }
    return ResultTable(
        "The functions of x and of y, in bins of log10 from low to high, for galaxies with log10 x "
        "from log_x_low to log_x_high. Galaxies with limits are included.",
        stacked(parts),
        {name: PHI_UNIT for name in of_x if name.startswith(("binned", "model"))},
    )


def _model_table(psi: BivariateLF, x_edges: Floats, y_edges: Floats) -> ResultTable:
    log_x, log_y = np.meshgrid(
        *(np.linspace(each[0], each[-1], GRID + 1)[1:] for each in (x_edges, y_edges)),
        indexing="ij",
    )
    columns = {"log_x": log_x.ravel(), "log_y": log_y.ravel(), "psi": psi(log_x, log_y).ravel()}
    return ResultTable("The model's bivariate function, on a grid.", columns, {"psi": PSI_UNIT})


def _finer(edges: Floats) -> Floats:
    return np.interp(np.arange(FINER * (len(edges) - 1) + 1) / FINER, np.arange(len(edges)), edges)


def _named(name: str, numbers: Values, size: Floats) -> dict[str, Floats]:
    return {name: numbers[0] / size, f"{name}_error": numbers[1] / size}
