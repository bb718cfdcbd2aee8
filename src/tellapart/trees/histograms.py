"""Exact histograms: the class counts at each distinct value of a feature."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tellapart.arrays import Array, Floats, Integers
from tellapart.trees.marks import mark

SPARSE = 0.3  # with a larger share of entries, it is quicker to sweep every value


class Ranked(NamedTuple):
    """Features, with each value's rank among the distinct values of its column."""

    X: Floats  # (n, d)
    ranks: Integers  # (d, n)
    holder: Integers  # (d, n) for each rank, a row that has it
    width: int  # the most distinct values in any column
    mean_width: float
    density: float  # the share of values that are above their column's smallest
    marks: Array  # where those are, from `mark`; empty unless the density is below `SPARSE`

    def value(self, feature: Integers, rank: Integers) -> Floats:
        """The values that some ranks stand for."""
        return self.X[self.holder[feature, rank], feature]


class Histogram(NamedTuple):
    """The bins that hold any rows, in order."""

    key: Integers  # (bins,) the largest key in the bin
    counts: Integers  # (K, bins)
    # For some bins, the smallest key in the bin after each.
    next_key: Callable[[Integers], Integers]
    # The rows (bins,) in each bin and those before it. Only a limit on leaves needs them.
    rows_so_far: Callable[[], Integers]


def rank_features(X: Floats) -> Ranked:
    """Sort each column of `X` (n, d) once, for all the nodes and trees to come.

    >>> rank_features(np.array([[0.5], [-3.0], [0.5], [8.0]])).ranks.tolist()
    [[1, 0, 1, 2]]
    """
    n, d = X.shape
    ranks, holder = np.zeros((2, d, n), dtype=np.int32)
    step = max(1, 2**15 // n)
    for j in range(0, d, step):
        columns = np.ascontiguousarray(X[:, j : j + step].T)
        order, start = columns.argsort(axis=1), np.arange(0, columns.size, n)[:, None]
        place = order + start
        in_order = columns.take(place)
        is_larger = in_order[:, 1:] > in_order[:, :-1]
        rank = np.zeros(columns.shape, np.int32)
        is_larger.cumsum(axis=1, out=rank[:, 1:])
        ranks[j : j + step].ravel()[place] = rank
        holder[j : j + step].ravel()[rank + start] = order.astype(np.int32)
    widths = ranks.max(axis=1) + 1
    density = int(np.count_nonzero(ranks)) / ranks.size
    marks = mark(ranks.T > 0) if density < SPARSE else np.empty(0)
    return Ranked(X, ranks, holder, int(widths.max()), int(widths.sum()) / d, density, marks)


def tally(y: Integers, place: Integers, weights: Array | None, K: int, n_places: int) -> Array:
    """The total weight (K, places) of each class in each place. None means weights of 1.

    >>> tally(np.array([0, 1, 1]), np.array([0, 1, 1]), np.array([1, 2, 3]), 2, 2)
    array([[1, 0],
           [0, 5]])
    """
    cell = (y * n_places + place).ravel()
    if weights is None:
        return np.bincount(cell, minlength=K * n_places).reshape(K, n_places)
    counts = np.zeros(K * n_places, dtype=weights.dtype)
    np.add.at(counts, cell, weights)  # bincount would round large integers
    return counts.reshape(K, n_places)


def histogram_by_counting(
    keys: Integers, y: Integers, weights: Integers | None, K: int, n_keys: int
) -> Histogram:
    """Drop each row in the bin of its key, with no sorting. Best for few keys.

    `keys` (features, n) are below `n_keys`; `y` and `weights` are (n,).

    >>> keys, y = np.array([[5, 2, 5]]), np.array([0, 1, 1])
    >>> histogram_by_counting(keys, y, np.ones(3, int), K=2, n_keys=6).counts
    array([[0, 1],
           [1, 1]])
    """
    if weights is not None:
        weights = weights[None].repeat(len(keys), axis=0).ravel()
    counts = tally(y, keys, weights, K, n_keys)
    (used,) = (counts.max(axis=0) > 0).nonzero()
    return Histogram(
        used,
        counts.take(used, axis=1),
        next_key=lambda bins: used.take(bins + 1, mode="clip"),
        rows_so_far=lambda: np.bincount(keys.ravel()).cumsum()[used],
    )


def sort_with_order(keys: Integers, n_keys: int) -> tuple[Integers, Integers]:
    """Each row of `keys` sorted, and the positions that its entries came from.

    NumPy sorts integers several times faster than it argsorts them, so each position
    rides along in the spare low bits of its key, where there is room.

    >>> sort_with_order(np.array([[5, 2, 5]]), n_keys=6)
    (array([[2, 5, 5]]), array([[1, 0, 2]]))
    """
    bits = keys.shape[1].bit_length()
    if n_keys << bits >= 2**63:
        return np.sort(keys), np.argsort(keys)
    packed = keys << bits
    packed |= np.arange(keys.shape[1])
    packed.sort()
    return packed >> bits, packed & (2**bits - 1)


def histogram_by_sorting(
    keys: Integers, y: Integers, weights: Integers | None, K: int, n_keys: int, run_width: int = 0
) -> Histogram:
    """The same histogram, for when most of the possible keys do not occur.

    Each row of `keys` must lie above the one before. The best cut never parts a run
    of rows of one class, so if `run_width` is given, such a run shares one bin, as long
    as its keys are distinct and agree in `key // run_width`.

    >>> keys, y = np.array([[0, 1, 2, 3, 4]]), np.array([1, 0, 0, 0, 1])
    >>> histogram_by_sorting(keys, y, np.ones(5, int), 2, 5, run_width=5).counts
    array([[0, 3, 0],
           [1, 0, 1]])
    """
    keys, order = (part.ravel() for part in sort_with_order(keys, n_keys))
    y, weights = y.take(order), None if weights is None else weights.take(order)
    ends_bin = np.ones(len(keys), dtype=bool)
    ends_bin[:-1] = keys[:-1] != keys[1:]
    if run_width:
        group = keys // run_width
        in_run = (y[1:-2] == y[2:-1]) & (group[1:-2] == group[2:-1])
        ends_bin[1:-2] &= ~(in_run & ends_bin[:-3] & ends_bin[2:-1])
    (last,) = ends_bin.nonzero()
    bin_number = ends_bin.astype(int).cumsum()
    bin_number -= ends_bin
    return Histogram(
        keys.take(last),
        tally(y, bin_number, weights, K, len(last)),
        next_key=lambda bins: keys.take(last[bins] + 1, mode="clip"),
        rows_so_far=lambda: last + 1,
    )
