"""Bagging and random forests: many trees, each on its own resample of the rows."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tellapart.arrays import Array, Floats, Integers
from tellapart.trees.checks import check_data, check_features
from tellapart.trees.growing import FULLY_GROWN, Rules, grow_tree
from tellapart.trees.histograms import rank_features
from tellapart.trees.level import Level
from tellapart.trees.levelwise import grow_levels
from tellapart.trees.nodes import Tree, join_trees, subtree
from tellapart.trees.walking import sum_over_trees

# Small trees grow side by side, as one wide level of about this many rows.
BATCH, SPARSE_BATCH = 2**15, 2**18


class Forest(NamedTuple):
    """Many trees in one table of nodes."""

    nodes: Tree
    roots: Integers  # (trees,)
    in_bag: Array  # (trees, n) whether the tree was grown on the row
    n_features: int

    def trees(self) -> list[Tree]:
        """Each tree by itself."""
        return [subtree(self.nodes, root) for root in self.roots]


def bootstrap_counts(n: int, rng: Generator, p: Floats | None = None) -> Integers:
    """How often (n,) each row comes up in n draws with replacement, with chances `p`.

    >>> print(bootstrap_counts(10, np.random.default_rng(0)).sum())
    10
    """
    return np.bincount(rng.choice(n, size=n, p=p), minlength=n)


def bag_trees(X: Floats, y: Integers, T: int, rng: Generator) -> list[Tree]:
    """`T` fully grown trees, each on a bootstrap sample of `X` (n, d) and `y` (n,).

    >>> len(bag_trees(np.eye(2), np.array([0, 1]), 3, np.random.default_rng(0)))
    3
    """
    return [grow_tree(X, y, weights=bootstrap_counts(len(y), rng)) for _ in range(T)]


def grow_forest(
    X: Floats,
    y: Integers,
    n_trees: int,
    max_features: int,
    rng: Generator,
    rules: Rules = FULLY_GROWN,
    p: Floats | None = None,
    map_batches: Callable[..., Iterable] = map,
) -> Forest:
    """Bagged trees whose nodes each choose among `max_features` random features.

    `X` is (n, d), `y` (n,) holds classes from 0, and `p` (n,) each row's chance of
    being drawn. Pass a pool's `map` as `map_batches` to share out the work.

    >>> grow_forest(np.eye(2), np.array([0, 1]), 3, 1, np.random.default_rng(0)).roots
    array([0, 1, 2])
    """
    check_data(X, y)
    if min(n_trees, max_features) < 1:
        raise ValueError(
            "A forest needs a tree and a feature. Set n_trees and max_features to 1 or more."
        )
    data, n, K = rank_features(X), len(y), int(y.max()) + 1
    # The quickest sweeps want a row drawn twice to be two rows, which a limit on rows would notice.
    as_copies = rules == Rules(max_depth=rules.max_depth)

    def grow_batch(size: int, rng: Generator) -> tuple[Tree, Array]:
        counts = np.array([bootstrap_counts(n, rng, p) for _ in range(size)])
        tree, row = counts.nonzero()
        times = counts[tree, row]
        if as_copies:
            tree, row = tree.repeat(times), row.repeat(times)
        roots = Level(row, y[row].astype(int), None if as_copies else times, node=tree)
        return grow_levels(data, roots, K, rules, max_features, rng), counts > 0

    room = n * (1 + K // 32)  # many classes need more room for each row
    step = max(1, BATCH // room)
    if as_copies and data.marks.size:
        # Sparse columns make deep trees, so more of them should share each level's calls. But
        # a level's draws grow with the columns, and threads need a few batches to share out.
        rows = min(SPARSE_BATCH, SPARSE_BATCH * 256 // X.shape[1])
        step = max(step, min(rows // room, -(-n_trees // 4)))
    sizes = [min(step, n_trees - start) for start in range(0, n_trees, step)]
    batches = map_batches(grow_batch, sizes, rng.spawn(len(sizes)))
    tables, in_bag = zip(*batches, strict=True)
    nodes, starts = join_trees(list(tables))
    roots = (starts[:, None] + np.arange(step)).ravel()[:n_trees]
    return Forest(nodes, roots, np.vstack(in_bag), X.shape[1])


def forest_probabilities(forest: Forest, X: Floats) -> Floats:
    """The mean (n, K) of the trees' probabilities for `X` (n, d).

    >>> X = np.eye(2)
    >>> forest = grow_forest(X, np.array([0, 1]), 99, 1, np.random.default_rng(0))
    >>> forest_probabilities(forest, X).argmax(axis=1)
    array([0, 1])
    """
    nodes, roots, _, d = forest
    check_features(X, d)
    return sum_over_trees(nodes, roots, nodes.shares, X) / len(roots)


def out_of_bag(forest: Forest, X: Floats) -> tuple[Integers, Floats]:
    """The rows of the training `X` that some trees never saw, and their mean vote.

    >>> X = np.eye(2)
    >>> forest = grow_forest(X, np.array([0, 1]), 99, 1, np.random.default_rng(0))
    >>> out_of_bag(forest, X)[1]  # each row is judged by the other alone
    array([[0., 1.],
           [1., 0.]])
    """
    nodes, roots, in_bag, d = forest
    if X.shape != (in_bag.shape[1], d):
        raise ValueError("X must be the array on which the forest was grown.")
    rows = np.flatnonzero(~in_bag.all(axis=0))
    voters = ~in_bag[:, rows]  # (trees, rows): whether the tree missed the row
    votes = sum_over_trees(nodes, roots, nodes.shares, X[rows], voters)
    return rows, votes / voters.sum(axis=0)[:, None]
