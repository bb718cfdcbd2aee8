"""A preconditioner for classes that are all but separated, where few rows curve the loss."""

from typing import NamedTuple

import numpy as np

from tellapart.arrays import Array, Floats, Integers
from tellapart.inversion import inverse_factor
from tellapart.objectives import LogLoss
from tellapart.optimise import Operator
from tellapart.preconditioning import Preconditioner, centred

PATIENCE = 100  # steps of conjugate gradients in one solve
MOST_ROWS = 700  # for each class
LEAST_REST = 1e-3  # as a share of all the curvature; with less, rounding could spoil the inverse


def may_separate(objective: LogLoss) -> bool:
    """Whether the penalty is so weak, and the rows so few, that most will be fitted closely."""
    (n, m), dense = objective.X.shape, isinstance(objective.X, np.ndarray)
    if not (dense and m >= 80 and 50 <= n <= 5 * m):
        return False
    return bool(1e-20 < objective.penalty[1:].min() / objective.s.sum() < 1e-5)


class Heavy(NamedTuple):
    """Each class's heavy rows (K, r), their curvatures (K, r), and the total of the others'."""

    rows: Integers
    curvatures: Floats
    rest: float


def heaviest(V: Floats) -> Heavy:
    """Pick the rows that hold nine tenths of the curvature V (K, n), and then 60% more.

    >>> heaviest(np.array([[1.0, 900, 2, 90, 3, 4]]))
    Heavy(rows=array([[1]]), curvatures=array([[900.]]), rest=100.0)
    """
    order = np.argsort(-V, axis=1)
    V = np.take_along_axis(V, order, axis=1)
    rest = np.append(V.mean(axis=0)[::-1].cumsum()[::-1], 0)  # without 0, 1, 2, ... rows
    enough, all_but = (np.count_nonzero(rest > share * rest[0]) for share in (0.1, LEAST_REST))
    r = int(min(1.6 * enough, float(all_but)))
    return Heavy(order[:, :r], V[:, :r], float(max(rest[r], LEAST_REST * rest[0])))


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
    diagonal += 1 + 8 * np.finfo(X.dtype).eps * diagonal.sum(axis=1, keepdims=True)
    W = inverse_factor(small) * root  # multiplying out WᵀW would lose too many digits
    places = at + len(used) * np.arange(K)[:, None]

    def precondition(g: Floats) -> Floats:
        G, Z = g.reshape(K, -1) * unit, np.zeros((K, len(used)), X.dtype)
        Z.put(places, (G.astype(X.dtype) @ rows.T).take(places)[:, None] @ W.mT @ W)
        return centred((G - Z @ rows) * unit)

    return precondition


def all_rows(V: Floats) -> Heavy:
    """Count every row as heavy. That gives the exact blocks, but it needs double precision."""
    return Heavy(np.indices(V.shape)[1], V, 1e-10 * V.sum() / len(V))


class HeavyRowsPreconditioner(Preconditioner):
    """Inverts the blocks through their heavy rows, whenever those are fewer than the columns.

    If a few rows overlap, they hold all the curvature and the choice goes wrong. That shows as a
    slow solve. We then cut it short, and go on with exact blocks in double precision.
    """

    seen: Floats | float = 0.0  # the curvatures at the last renewal through heavy rows
    in_this_solve, exact = 0, False

    def __call__(self, g: Floats) -> Floats:
        self.in_this_solve += 1
        if self.in_this_solve > PATIENCE and not self.exact:
            return np.zeros_like(g)  # which conjugate gradients takes for a finished job
        return super().__call__(g)

    def renew(self, theta: Floats) -> None:
        objective, V = self.objective, np.atleast_2d(self.objective.curvatures(theta))
        if self.in_this_solve > PATIENCE and not self.exact:
            objective.use_double_precision()
            self.exact, self.seen, self.uses = True, 0.0, 10 * PATIENCE
        self.in_this_solve = 0
        if np.abs(V - self.seen).sum() <= 0.1 * V.sum() and not self.exact:
            return
        heavy, (n, m) = all_rows(V) if self.exact else heaviest(V), objective.X.shape
        K, r = heavy.rows.shape
        if r > m or (r > MOST_ROWS and not self.exact):
            super().renew(theta)
        elif self.uses >= 2 + 140 * K * r * r / ((K + 3) * n * m):  # the price, in products
            self.adopt(heavy_rows_inverse(objective.X_rough, objective.penalty, heavy))
            self.seen = V
        elif self.provisional:
            self.make_do(theta)

    def make_do(self, theta: Floats) -> None:
        """Divide by the diagonal, as if no row were heavy."""
        V = np.atleast_2d(self.objective.curvatures(theta))
        diagonal = self.objective.penalty + V.sum() / len(V)
        self.inverse = lambda g: centred(g.reshape(len(V), -1) / diagonal)
