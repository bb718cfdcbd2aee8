"""How mixed the classes in a node are.

Classes run along the first axis, so that one call can score many nodes or cuts.
"""

from collections.abc import Callable

import numpy as np

from tellapart.arrays import Array, Floats

Impurity = Callable[[Floats], Floats]

TINY = np.finfo(float).tiny
# Impurities closer than this count as equal, so that rounding never breaks a tie.
TIE = 1e-12


def error_rate(p: Floats) -> Floats:
    """The chance of a mistake when we name the commonest class. `p` is (K, ...).

    >>> print(error_rate(np.array([0.75, 0.25])))
    0.25
    """
    return 1 - p.max(axis=0)


def gini(p: Floats) -> Floats:
    """The chance that two random draws differ in class. `p` is (K, ...).

    >>> print(gini(np.array([0.75, 0.25])))
    0.375
    """
    return 1 - np.einsum("k...,k...->...", p, p)  # the sum of squares over k


def entropy(p: Floats) -> Floats:
    """The average surprise of a draw, in bits. `p` is (K, ...).

    >>> print(entropy(np.array([0.5, 0.25, 0.25, 0.0])))
    1.5
    """
    return 0.0 - (p * np.log2(p + TINY)).sum(axis=0)  # TINY makes 0 log 0 = 0


def total_impurity(counts: Array, impurity: Impurity) -> Floats:
    """A node's size times its impurity, from its class `counts` (K, ...).

    >>> print(total_impurity(np.array([3.0, 1.0]), gini))
    1.5
    """
    p = counts.astype(float)
    size = p.sum(axis=0)
    p *= 1 / (size + TINY)  # now the shares
    return size * impurity(p)


def squares_merit(left: Array, right: Array, n_left: Array, n_right: Array) -> Floats:
    """1 − the Gini impurity left by a cut, from each child's Σc² and size; 0 if a child is empty.

    A child of n rows with class counts c has a total impurity of n − Σc²/n.

    >>> print(squares_merit(*np.array([3**2 + 1**2, 4**2, 4.0, 4.0])))
    0.8125
    """
    merit = n_right * left + n_left * right
    merit /= np.maximum(n_left * n_right * (n_left + n_right), 1.0)
    return merit


def gain(counts: Floats, impurity: Impurity) -> float:
    """The fall in impurity from a split with class `counts` (K, children).

    >>> gain(np.array([[2.0, 0.0], [0.0, 2.0]]), entropy)
    1.0
    """
    before = total_impurity(counts.sum(axis=1), impurity)
    after = total_impurity(counts, impurity).sum()
    return float((before - after) / counts.sum())


def gain_ratio(counts: Floats) -> float:
    """Information gain per bit spent on naming the child. `counts` is (K, children).

    >>> gain_ratio(np.array([[1.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0]]))
    0.5
    """
    bits_spent = float(entropy(counts.sum(axis=0) / counts.sum()))
    return gain(counts, entropy) / bits_spent if bits_spent else 0.0
