"""A sweep for Gini impurity where most values are their column's smallest, as with one-hot codes.

Those rows go left at every cut, so only the others, the *entries*, need to be looked at. The
counts on the left are what remains of the node's totals.
"""

import numpy as np

from tellapart.arrays import Floats, Integers
from tellapart.trees.histograms import Ranked
from tellapart.trees.impurity import TIE, squares_merit
from tellapart.trees.level import Level, Splits
from tellapart.trees.marks import find_entries


def sweep_entries(data: Ranked, level: Level, features: Integers, totals: Integers) -> Splits:
    """Each node's best split, for rows of weight 1 and `data` that are sparse.

    `features` lists the candidates: (m,) for all nodes alike, or (m, nodes). `totals`
    (K, nodes) holds the class counts.

    >>> from tellapart.trees.histograms import rank_features
    >>> level = Level(np.arange(4), np.array([0, 0, 1, 0]), None, np.zeros(4, int))
    >>> sweep_entries(rank_features(np.eye(4)), level, np.arange(4), np.array([[3], [1]])).feature
    array([2])
    """
    (K, n_nodes), (d, n_rows) = totals.shape, data.ranks.shape
    features = features.reshape(len(features), -1)
    place, feature = find_entries(data.marks, level.row, level.node, features)
    splits = Splits(np.zeros(n_nodes), *np.zeros((3, n_nodes), int))
    if not len(place):
        return splits

    # A key is a node, feature, rank and class, written one after another in binary.
    class_bits, rank_bits, feature_bits = (x.bit_length() for x in (K - 1, data.width, d))
    keys = (level.node[place] << feature_bits) + feature
    keys = (keys << rank_bits) + data.ranks.take(feature * n_rows + level.row[place])
    keys = (keys << class_bits) + level.y[place]
    keys.sort()

    # Equal keys share a bin, and a cut comes before the first bin of each rank.
    edges = _edges(keys)
    keys, size = keys[edges[:-1]], edges[1:] - edges[:-1]
    y, keys = keys & (2**class_bits - 1), keys >> class_bits
    sweep, cut = keys >> rank_bits, _edges(keys)[:-1]
    merit = _merits(size, y, sweep, sweep >> feature_bits, cut, totals)

    sweep, rank = sweep[cut], keys[cut] & (2**rank_bits - 1)
    node = sweep >> feature_bits
    first = _edges(node)[:-1]
    splits.merit[node[first]] = np.maximum.reduceat(merit, first)
    (tied,) = (merit >= (splits.merit - TIE)[node]).nonzero()
    node, feature = node[tied], sweep[tied] & (2**feature_bits - 1)
    turn = _turns(features, node, feature, feature_bits)
    winner = np.lexsort((turn, node))[_edges(node)[:-1]]  # of the feature that is listed first
    node, best = node[winner], tied[winner]
    splits.feature[node], splits.high[node] = feature[winner], rank[best]
    splits.low[node] = rank[best - 1] * ((best > 0) & (sweep[best - 1] == sweep[best]))
    return splits


def _turns(features: Integers, node: Integers, feature: Integers, bits: int) -> Integers:
    """Where each `feature` stands in its `node`'s column of `features`, or in the only column."""
    m, columns = features.shape
    listed = (((np.arange(columns) << bits) + features) << bits) + np.arange(m)[:, None]
    listed = np.sort(listed, axis=None)
    sought = ((np.minimum(node, columns - 1) << bits) + feature) << bits
    return listed[listed.searchsorted(sought)] - sought


def _merits(
    size: Integers, y: Integers, sweep: Integers, node: Integers, cut: Integers, totals: Integers
) -> Floats:
    """The merit of a `cut` before each of some bins, given every bin's size, class, sweep and node.

    As in `SquaresSweep`, it comes from each side's Σc², so the number of classes does not matter.
    """
    last = _last_in_run(sweep)[cut]

    def on_right(values: Integers) -> Integers:
        so_far = np.add.accumulate(values)
        return so_far[last] - so_far[cut] + values[cut]

    # How many rows of each bin's class come after it in its sweep.
    by_class = y.astype(np.min_scalar_type(len(totals))).argsort(kind="stable")
    through, later = np.add.accumulate(size[by_class]), np.empty_like(size)
    later[by_class] = through[_last_in_run((sweep * len(totals) + y)[by_class])] - through

    n_right, right = on_right(size), on_right(size * (2 * later + size))
    cross, node = on_right(size * totals[y, node]), node[cut]
    left = (totals * totals).sum(axis=0)[node] - 2 * cross + right  # Σ (total − right count)²
    n_left = totals.sum(axis=0)[node] - n_right
    return squares_merit(left, right, n_left.astype(float), n_right.astype(float))


def _edges(values: Integers) -> Integers:
    """Where each run of equal values begins, and then where the last one ends."""
    is_edge = np.empty(len(values) + 1, dtype=bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]


def _last_in_run(values: Integers) -> Integers:
    edges = _edges(values)
    return (edges[1:] - 1).repeat(edges[1:] - edges[:-1])
