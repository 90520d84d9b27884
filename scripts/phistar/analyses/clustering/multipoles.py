"""Redshift-space clustering of a survey's samples: ξ(s, μ), ξ(s) and the multipoles."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add

import numpy as np
from numpy.typing import ArrayLike

from phistar.analyses.clustering.results import Counted
from phistar.clustering.correlation import Correlation
from phistar.results import ResultTable, stacked
from phistar.settings.clustering import ErrorMethod, EstimatorName

ORDERS = 0, 2, 4


def multipole_tables(
    shards: Mapping[str, Sequence[Counted]],
    estimator: EstimatorName,
    errors: ErrorMethod,
    seed: int,
) -> dict[str, ResultTable]:
    """Tabulate each sample's `shards` of counts in (s, μ), by file name. Lengths are in Mpc."""
    multipoles, covariances, cells = [], [], []
    for name, parts in shards.items():
        correlation: Correlation = reduce(add, (each.correlation for each in parts))
        s, mu = correlation.rr.bins.edges.values()
        xi = correlation.xi_over_regions(errors, estimator=estimator, seed=seed)
        poles = correlation.multipoles_over_regions(
            errors, orders=ORDERS, estimator=estimator, seed=seed
        )
        columns = {"s_min": s[:-1], "s_max": s[1:], "xi": xi.value, "xi_error": xi.error}
        by_order = (each.reshape(len(ORDERS), -1) for each in (poles.value, poles.error))
        for order, value, error in zip(ORDERS, *by_order, strict=True):
            columns |= {f"xi_{order}": value, f"xi_{order}_error": error}
        multipoles.append(_of(name, columns))
        place = {"order": np.repeat(ORDERS, len(s) - 1), "s_min": np.tile(s[:-1], len(ORDERS))}
        rows = {f"column_{number}": row for number, row in enumerate(poles.covariance)}
        covariances.append(_of(name, place | rows))
        bounds = {"s_min": s[:-1, None], "s_max": s[1:, None], "mu_min": mu[:-1], "mu_max": mu[1:]}
        cells.append(_of(name, bounds | {"xi": correlation.xi(estimator)} | correlation.totals))
    units, notes = {"s_min": "Mpc", "s_max": "Mpc"}, {"estimator": estimator, "errors": errors}
    return {
        "multipoles": ResultTable(
            "The redshift-space correlation function xi(s), and the multipoles of xi(s, mu), with "
            "errors from resampled regions. The integral constraint is not corrected.",
            stacked(multipoles),
            units,
            notes,
        ),
        "covariance": ResultTable(
            "The covariance of each sample's multipoles. Its columns are in the order of its rows.",
            stacked(covariances),
            {"s_min": "Mpc"},
            notes,
        ),
        "xi": ResultTable(
            "xi(s, mu), and the weighted pair counts behind it.", stacked(cells), units, notes
        ),
    }


def _of(name: str, columns: Mapping[str, ArrayLike]) -> dict[str, ArrayLike]:
    """The `columns` of the sample `name`, broadcast against each other and flattened."""
    arrays = np.broadcast_arrays(name, *columns.values())
    return dict(zip(("sample", *columns), map(np.ravel, arrays), strict=True))
