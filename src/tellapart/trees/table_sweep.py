"""A sweep for Gini impurity where the features take few values, as yes-or-no answers do."""

from functools import cache

import numpy as np

from tellapart.arrays import Floats, Integers
from tellapart.trees.histograms import tally
from tellapart.trees.impurity import TIE, squares_merit
from tellapart.trees.level import Level, Splits


def sweep_table(ranks: Integers, level: Level, totals: Integers, width: int) -> Splits:
    """The result of `sweep_bins` for rows of weight 1, from a table with its empty bins kept.

    Every rank in `ranks` (features, rows) is below `width`, which is at least 2.

    >>> level = Level(np.arange(3), np.array([0, 0, 1]), None, np.zeros(3, int))
    >>> splits = sweep_table(np.array([[0, 1, 3]]), level, np.array([[2], [1]]), width=4)
    >>> print(splits.low, splits.high)
    [1] [3]
    """
    (K, n_nodes), m = totals.shape, len(ranks)
    sweeps = m * n_nodes
    keys = ranks * sweeps + (np.arange(0, sweeps, n_nodes)[:, None] + level.node)
    counts = tally(level.y, keys, None, K, width * sweeps).reshape(K, width, sweeps)
    sides = _sides(width) @ counts.astype(float)  # along so short an axis, this beats a cumsum
    n_left, n_right = np.add.reduce(sides).reshape(2, -1, sweeps)
    left, right = np.einsum("kij,kij->ij", sides, sides).reshape(2, -1, sweeps)

    merit = squares_merit(left, right, n_left, n_right)
    merit = merit.reshape(-1, m, n_nodes).T.reshape(n_nodes, -1)
    highest = np.maximum.reduce(merit, axis=1)
    feature, low = np.divmod((merit >= (highest - TIE)[:, None]).argmax(axis=1), width - 1)
    best = feature * n_nodes + np.arange(n_nodes)
    # The smallest rank on the right is the number of cuts that send no more rows left.
    high = np.add.reduce(n_left.take(best, axis=1) <= n_left[low, best])
    return Splits(highest, feature, low, high)


@cache
def _sides(width: int) -> Floats:
    """The matrix that adds up the bins to the left of each cut, and then those to the right."""
    left = np.tri(width - 1, width)
    return np.vstack([left, 1 - left])
