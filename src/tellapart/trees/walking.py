"""Sending many rows down many trees at once."""

import numpy as np

from tellapart.arrays import Array, Floats, Integers
from tellapart.trees.nodes import Tree

# How many rows walk down together: few enough for their arrays to stay in the cache.
WALKERS = 2**15
# Looking for rows that have arrived costs as much as a step, so we look only this often.
STRIDE = 6
# Wide rows go in small blocks, so that all the trees read them while they are in the cache.
BLOCK_VALUES, FEWEST_ROWS = 2**16, 256


def descend(tree: Tree, X: Floats, roots: Integers, stride: int = STRIDE) -> Integers:
    """`find_leaves` from several `roots` (T,) at once, giving leaves (T, n).

    Rows that have arrived drop out, so that a few long branches do not hold up the rest.

    >>> from tellapart.trees.growing import grow_tree
    >>> tree = grow_tree(np.array([[1.0], [2.0]]), np.array([0, 1]))
    >>> descend(tree, np.array([[9.0], [1.2]]), np.array([0]))
    array([[2, 1]])
    """
    n, d = X.shape
    values, row_start = X.ravel(), np.arange(0, n * d, d)
    row_start = row_start[None].repeat(len(roots), axis=0).ravel()

    def walk(node: Integers, row_start: Integers, n_steps: int) -> Integers:
        for _ in range(n_steps):  # every index is in range; "wrap" is the quickest mode
            place = tree.feature.take(node, mode="wrap")
            place += row_start
            goes_right = values.take(place, mode="wrap") > tree.threshold.take(node, mode="wrap")
            node = tree.left.take(node, mode="wrap")
            node += goes_right
        return node

    def still_walking(node: Integers) -> Integers:
        return (tree.threshold.take(node, mode="wrap") < np.inf).nonzero()[0]

    # At a root all rows ask the same question, so the first step reads whole columns.
    goes_right = X.T[tree.feature[roots]] > tree.threshold[roots, None]
    leaves = walk((tree.left[roots, None] + goes_right).ravel(), row_start, stride - 1)
    walker = still_walking(leaves)
    while len(walker):
        node = walk(leaves.take(walker), row_start.take(walker), stride)
        leaves[walker] = node
        walker = walker.take(still_walking(node))
    return leaves.reshape(len(roots), n)


def find_leaves_in_blocks(tree: Tree, X: Floats) -> Integers:
    """`find_leaves` for many rows: `descend` with one block at a time.

    >>> from tellapart.trees.growing import grow_tree
    >>> tree = grow_tree(np.array([[1.0], [2.0]]), np.array([0, 1]))
    >>> find_leaves_in_blocks(tree, np.array([[9.0], [1.2]]))
    array([2, 1])
    """
    blocks = (X[start : start + WALKERS] for start in range(0, len(X), WALKERS))
    return np.concatenate([descend(tree, block, np.zeros(1, int))[0] for block in blocks])


def sum_over_trees(
    nodes: Tree,
    roots: Integers,
    values: Floats,
    X: Floats,
    voters: Array | None = None,
    stride: int = STRIDE,
) -> Floats:
    """For each row of `X`, the sum (n, K) of `values` (nodes, K) at the leaves it reaches.

    `voters` (T, n) says which of the trees at `roots` (T,) count for each row; by default, all.

    >>> from tellapart.trees.growing import grow_tree
    >>> tree = grow_tree(np.array([[1.0], [2.0]]), np.array([0, 1]))
    >>> sum_over_trees(tree, np.array([0, 0]), tree.shares, np.array([[9.0]]))
    array([[0., 2.]])
    """
    total = np.zeros((len(X), values.shape[1]))
    height = min(WALKERS, max(BLOCK_VALUES // X.shape[1], WALKERS // (1 + len(roots)), FEWEST_ROWS))
    for start in range(0, len(X), height):
        rows = slice(start, start + height)
        block = np.ascontiguousarray(X[rows])
        step = WALKERS // len(block)
        for first in range(0, len(roots), step):
            trees = slice(first, first + step)
            votes = values.take(descend(nodes, block, roots[trees], stride), axis=0, mode="wrap")
            if voters is not None:
                votes *= voters[trees, rows, None]
            total[rows] += votes.sum(axis=0) if step > 1 else votes[0]
    return total
