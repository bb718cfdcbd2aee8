"""A preconditioner for classes that are all but separated, where few rows curve the loss."""

from typing import NamedTuple

import numpy as np

from tellapart.arrays import Array, Floats, Integers
from tellapart.inversion import inverse_factor
from tellapart.objectives import LogLoss
from tellapart.optimise import Operator
from tellapart.preconditioning import Preconditioner, centred

SLOW_SOLVE = 100  # steps of conjugate gradients
MOST_ROWS = 700  # for each class; with more, the diagonal is the better bargain
MOST_ENTRIES = 10**7  # in all the classes' matrices together, to bound the memory
LEAST_REST = 1e-3  # as a share of all the curvature; with less, rounding could spoil the inverse
FLAT = 1e-30  # stands in for a curvature of zero, since the intercept has no penalty to divide by


def may_separate(objective: LogLoss) -> bool:
    """Whether the penalty is so weak, and the rows so few, that most will be fitted closely.

    Small problems are quick anyway, and those with extreme numbers need double precision.
    """
    (n, m), s = objective.X.shape, objective.s
    most_rows = 5 * m if m < 400 else 10 * m  # the dearer whole blocks are, the more it pays
    if not (isinstance(objective.X, np.ndarray) and m >= 80 and 50 <= n <= most_rows):
        return False
    weakest = objective.penalty[1:].min() / s.sum()
    return bool(1e-20 < weakest < 1e-5 and s.max() < 1e6 * np.median(s))


class Heavy(NamedTuple):
    """Each class's heavy rows (K, r) and their curvatures (K, r).

    `rest` is positive, and stands in for the total curvature of a class's other rows.
    """

    rows: Integers
    curvatures: Floats
    rest: float


def heaviest(V: Floats) -> Heavy:
    """Pick the rows that hold nine tenths of the curvature V (K, n), and up to 60% more rows.

    >>> heaviest(np.array([[1.0, 500, 2, 450, 3, 44]]))
    Heavy(rows=array([[1, 3, 5]]), curvatures=array([[500., 450.,  44.]]), rest=6.0)
    """
    order = np.argsort(-V, axis=1)
    V = np.take_along_axis(V, order, axis=1)
    rest = np.append(V.mean(axis=0)[::-1].cumsum()[::-1], 0)  # without 0, 1, 2, ... rows
    least = LEAST_REST * rest[0] + FLAT
    r = int(min(1.6 * np.sum(rest > 0.1 * rest[0]), np.sum(rest > least)))
    return Heavy(order[:, :r], V[:, :r], float(max(rest[r], least)))


def all_rows(V: Floats) -> Heavy:
    """Count every row as heavy. In double precision that gives the blocks to ten digits."""
    return Heavy(np.indices(V.shape)[1], V, 1e-10 * V.sum() / len(V) + FLAT)


def heavy_rows_inverse(X: Array, penalty: Floats, heavy: Heavy) -> Operator:
    """Invert each class's block of the Hessian, with all but its heavy rows put on the diagonal.

    The columns of X (n, m) should have mean squares near 1. In units where the diagonal part is
    I, a block is I + MᵀM, with a row of M for each heavy row. Its inverse is I − Mᵀ(I + MMᵀ)⁻¹M.

    >>> heavy = Heavy(np.array([[0]]), np.array([[3.0]]), rest=1.0)
    >>> heavy_rows_inverse(np.eye(2), np.zeros(2), heavy)(np.ones(2)).round(6)
    array([0.25, 1.  ])
    """
    (K, r), unit = heavy.rows.shape, (penalty + heavy.rest) ** -0.5
    used, at = np.unique(heavy.rows, return_inverse=True)  # the classes share many rows
    rows, at = X[used] * unit.astype(X.dtype), at.reshape(K, r)
    root = np.sqrt(heavy.curvatures).astype(X.dtype)[:, None]
    small = (rows @ rows.T).take(len(used) * at[..., None] + at[:, None])
    small *= root
    small *= root.mT
    diagonal = small.reshape(K, -1)[:, :: r + 1]
    # A little more than I keeps rounding from making the matrix indefinite.
    diagonal += 1 + 8 * np.finfo(X.dtype).eps * diagonal.sum(axis=1, keepdims=True)
    W = inverse_factor(small) * root  # multiplying out WᵀW would lose too many digits
    places = at + len(used) * np.arange(K)[:, None]

    def precondition(g: Floats) -> Floats:
        G, Z = g.reshape(K, -1) * unit, np.zeros((K, len(used)), X.dtype)
        Z.put(places, (G.astype(X.dtype) @ rows.T).take(places)[:, None] @ W.mT @ W)
        return centred((G - Z @ rows) * unit)

    return precondition


class HeavyRowsPreconditioner(Preconditioner):
    """Inverts the blocks through their heavy rows, whenever those are few enough.

    If a few rows overlap, they hold all the curvature and the choice goes wrong. That shows as a
    slow solve. We then cut it short, and go on with whole blocks in double precision.
    """

    seen: Floats | float = 0.0  # the curvatures at the last renewal through heavy rows
    in_this_solve, exact = 0, False

    def __call__(self, g: Floats) -> Floats:
        self.in_this_solve += 1
        if self.in_this_solve > SLOW_SOLVE and not self.exact:
            return np.zeros_like(g)  # which conjugate gradients takes for a finished job
        return super().__call__(g)

    def renew(self, theta: Floats) -> None:
        objective, V = self.objective, np.atleast_2d(self.objective.curvatures(theta))
        if self.in_this_solve > SLOW_SOLVE and not (self.exact or self.provisional):
            objective.use_double_precision()
            self.exact, self.uses = True, 10 * SLOW_SOLVE  # worth a renewal at almost any price
        self.in_this_solve = 0
        if np.abs(V - self.seen).sum() <= 0.1 * V.sum() and not self.exact:
            return  # a new inverse would be much the same
        heavy, (n, m) = all_rows(V) if self.exact else heaviest(V), objective.X.shape
        K, r = heavy.rows.shape
        # By measurement, an entry of these matrices costs as much as 140 terms of a product, and
        # a product reads X at the cost of three more classes.
        price = 2 + 140 * K * r * r / ((K + 3) * n * m)
        if r > m or K * r * r > MOST_ENTRIES or (r > MOST_ROWS and not self.exact):
            super().renew(theta)
        elif r and self.uses >= price:
            self.adopt(heavy_rows_inverse(objective.X_rough, objective.penalty, heavy))
            self.seen = V
        elif self.provisional:
            self.make_do(theta)

    def make_do(self, theta: Floats) -> None:
        """Divide by the diagonal, as if no row were heavy."""
        V = np.atleast_2d(self.objective.curvatures(theta))
        diagonal = self.objective.penalty + V.sum() / len(V) + FLAT
        self.inverse = lambda g: centred(g.reshape(len(V), -1) / diagonal)
