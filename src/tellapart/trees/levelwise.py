"""Growing the same trees faster: a whole level, of one tree or many, at a time."""

from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np

from tellapart.arrays import Array, Integers
from tellapart.memory import reuse_freed_memory
from tellapart.trees.bin_sweep import sweep_bins
from tellapart.trees.gini_sweeps import SquaresSweep, SurplusSweep
from tellapart.trees.growing import FULLY_GROWN, Rules, midpoint
from tellapart.trees.histograms import Ranked, tally
from tellapart.trees.impurity import TIE, gini
from tellapart.trees.level import Level, Splits
from tellapart.trees.nodes import Tree
from tellapart.trees.sparse_sweep import sweep_entries
from tellapart.trees.table_sweep import sweep_table

# How many feature values are swept together: few enough to stay in the cache.
BLOCK = 2**17
# A running sum for each class pays if there are so few classes, or so few terms in all.
FEW_CLASSES, FEW_TERMS = 4, 2**13
# A table that keeps its empty bins pays up to this width, and this many cells for each value.
TABLE_WIDTH, TABLE_CELLS = 32, 6
# Such a table beats a sweep of the entries alone, unless they are sparser than this.
TABLE_DENSITY = 0.06


def block_size(n_rows: int, K: int) -> int:
    """How many features of `n_rows` rows to sweep together.

    >>> block_size(1000, K=2), block_size(1000, K=1000)
    (131, 1)
    """
    return max(1, BLOCK // (n_rows * (1 + K // 8)))  # many classes need more room for each row


def _is_plain(level: Level, rules: Rules) -> bool:
    return level.weight is None and rules.impurity is gini and rules.min_samples_leaf == 1


def _table_pays(data: Ranked, n_rows: int, m: int, totals: Array) -> bool:
    cells = totals.size * data.width * m
    return 1 < data.width <= TABLE_WIDTH and cells <= TABLE_CELLS * m * n_rows + FEW_TERMS


def _entries_pay(data: Ranked, n_rows: int, m: int, totals: Array) -> bool:
    if not data.marks.size or m * n_rows <= FEW_TERMS:
        return False
    keys_fit = totals.size * data.width * len(data.ranks) < 2**59  # each is rounded up to bits
    return keys_fit and (data.density < TABLE_DENSITY or not _table_pays(data, n_rows, m, totals))


def choose_sweep(
    data: Ranked, level: Level, m: int, totals: Array, rules: Rules
) -> Callable[[Integers], Splits]:
    """The quickest sweep of all of `m` features' values, as a function of ranks (m, rows)."""
    (K, n_nodes), n_rows = totals.shape, len(level.row)
    if _is_plain(level, rules):
        if _table_pays(data, n_rows, m, totals):
            return partial(sweep_table, level=level, totals=totals, width=data.width)
        if K * max(m * n_rows, K * n_nodes) <= FEW_TERMS:
            return SurplusSweep(level, totals, data.width)
        if n_rows < 2 * n_nodes * data.mean_width:  # most bins would hold one row or none
            return (SurplusSweep if K <= FEW_CLASSES else SquaresSweep)(level, totals, data.width)
    elif level.weight is not None and level.weight.dtype.kind == "f":
        level = level.with_whole_weights()
        totals = tally(level.y, level.node, level.weight, K, n_nodes)
    return partial(sweep_bins, level=level, totals=totals, rules=rules)


def best_splits(
    data: Ranked, level: Level, features: Integers, totals: Array, rules: Rules
) -> Splits:
    """`best_split` for every node.

    `features` lists the candidates: (m,) for all nodes alike, or (m, nodes). `totals`
    (K, nodes) holds the class counts.
    """
    n_rows, m = len(level.row), len(features)
    if _entries_pay(data, n_rows, m, totals) and _is_plain(level, rules):
        best_among = partial(sweep_entries, data, level, totals=totals)
        step = 1 + int(4 * BLOCK / (1 + n_rows * data.density))
    else:
        best_among = partial(_sweep_ranks, data, level, choose_sweep(data, level, m, totals, rules))
        step = block_size(n_rows, len(totals))
    best = best_among(features[:step])
    for start in range(step, m, step):
        rival = best_among(features[start : start + step])
        (better,) = (rival.merit > best.merit + TIE).nonzero()
        for old, new in zip(best, rival, strict=True):
            old[better] = new[better]
    return best


def _sweep_ranks(
    data: Ranked, level: Level, sweep: Callable[[Integers], Splits], features: Integers
) -> Splits:
    if features.ndim == 1:
        merit, j, low, high = sweep(data.ranks.take(features, axis=0).take(level.row, axis=1))
        return Splits(merit, features[j], low, high)
    column_start = (features * len(data.X)).take(level.node, axis=1)
    merit, j, low, high = sweep(data.ranks.take(column_start + level.row))
    return Splits(merit, features[j, np.arange(len(j))], low, high)


def draw_features(d: int, m: int, n_nodes: int, rng: np.random.Generator) -> Integers:
    """For each node, `m` of the `d` features at random, as (m, nodes).

    Like hands of cards, several are dealt from one shuffle, so wide data cost no more.

    >>> sorted(draw_features(4, 2, 2, np.random.default_rng(0)).ravel().tolist())
    [0, 1, 2, 3]
    """
    hands = d // m
    decks = rng.permuted(np.tile(np.arange(d), (-(-n_nodes // hands), 1)), axis=1)
    return decks[:, : hands * m].reshape(-1, m)[:n_nodes].T


def random_splits(
    data: Ranked, level: Level, m: int, totals: Array, rules: Rules, rng: np.random.Generator
) -> Splits:
    """Each node's best split among `m` random features, or more if none will do."""
    d = len(data.ranks)
    if m >= d:
        return best_splits(data, level, rng.permutation(d), totals, rules)
    features = draw_features(d, m, totals.shape[1], rng)
    splits = best_splits(data, level, features, totals, rules)
    stuck = splits.merit == 0
    if stuck.any():
        again = random_splits(data, level.within(stuck), 2 * m, totals[:, stuck], rules, rng)
        for old, new in zip(splits, again, strict=True):
            old[stuck] = new
    return splits


def send_down(data: Ranked, level: Level, splits: Splits) -> Level:
    """The next level, after every node of this one has been split."""
    row, y, weight, node = level
    goes_right = data.ranks.take((splits.feature * len(data.X))[node] + row) > splits.low[node]
    return Level(row, y, weight, node + node + goes_right)


def assemble(data: Ranked, counts: list[Array], is_parent: list[Array], made: list[Splits]) -> Tree:
    """The table of nodes, from each level's class counts, nodes that split, and splits."""
    by_class = np.concatenate(counts, axis=1)
    size = by_class.sum(axis=0, dtype=float)
    shares, n_nodes = np.ascontiguousarray((by_class / size).T), len(size)
    feature, threshold, left = np.zeros(n_nodes, int), np.full(n_nodes, np.inf), np.arange(n_nodes)
    if made:
        (parents,) = np.concatenate(is_parent).nonzero()
        _, j, low, high = map(np.concatenate, zip(*made, strict=True))
        feature[parents], threshold[parents] = j, midpoint(data.value(j, low), data.value(j, high))
        left[parents] = np.arange(counts[0].shape[1], n_nodes, 2)  # after the roots, in pairs
    return Tree(feature, threshold, left, size, shares)


def grow_levels(
    data: Ranked,
    level: Level,
    K: int,
    rules: Rules,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Tree:
    """Grow a tree from each node of `level`. The roots come first in the result.

    With `rng`, each node tries `max_features` random features (all, by default) and
    ties fall at random. Without it, a tie goes to the first feature.
    """
    reuse_freed_memory()
    features, counts, is_parent = np.arange(len(data.ranks)), [], []
    made: list[Splits] = []
    for depth in count():
        n_rows = np.bincount(level.node)
        counts.append(tally(level.y, level.node, level.weight, K, len(n_rows)))
        chosen = rules.may_split(counts[-1], n_rows, depth)
        totals = counts[-1].compress(chosen, axis=1)
        if not totals.size:
            break
        level = level.within(chosen)
        if rng is None:
            splits = best_splits(data, level, features, totals, rules)
        else:
            splits = random_splits(data, level, max_features or len(features), totals, rules, rng)
        if np.count_nonzero(splits.merit) < len(splits.merit):  # some have no allowed split
            found = splits.merit > 0
            if not found.any():
                break
            chosen[chosen] = found
            level, splits = level.within(found), Splits._make(field[found] for field in splits)
        is_parent.append(chosen)
        made.append(splits)
        level = send_down(data, level, splits)
    return assemble(data, counts, is_parent, made)


def grow_tree_by_levels(
    data: Ranked,
    y: Array,
    rules: Rules = FULLY_GROWN,
    weights: Array | None = None,
    rng: np.random.Generator | None = None,
) -> Tree:
    """The tree of `grow_tree`, from ranked features. `rng` breaks ties at random.

    >>> from tellapart.trees.histograms import rank_features
    >>> data = rank_features(np.array([[1.0], [2.0], [4.0]]))
    >>> grow_tree_by_levels(data, np.array([0, 0, 1])).threshold
    array([ 3., inf, inf])
    """
    rows = np.arange(len(y)) if weights is None else np.flatnonzero(weights)
    weight = None if weights is None else weights[rows].astype(float)
    root = Level(rows, y[rows].astype(int), weight, np.zeros(len(rows), int))
    return grow_levels(data, root, int(y.max()) + 1, rules, rng=rng)
