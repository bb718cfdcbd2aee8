"""Cheap stand-ins for the inverse Hessian of the log-loss, and solvers that use them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tellapart.arrays import Floats
from tellapart.gram import squared_lengths, weighted_gram
from tellapart.inversion import symmetric_inverse
from tellapart.objectives import LogLoss
from tellapart.optimise import Iterate, Operator, identity
from tellapart.optimise.second_order import equilibrate

Optimiser = Callable[..., Iterator[Iterate]]

ROWS_PER_COLUMN = 50
MAX_STRIDE = 12
# No fit takes fewer products than this, so a first renewal as cheap need not wait.
FIRST_CREDIT = 4
MAIN_DIRECTIONS = 16
# If whole blocks cost more products than this, we begin with the main directions alone.
DEAR = 30


def block_inverse(objective: LogLoss, theta: Floats) -> Operator:
    """Invert each class's own block of the Hessian at θ, and ignore the other blocks.

    Tall data are thinned, as a preconditioner need only be roughly right.

    >>> from tellapart.objectives import LogisticObjective
    >>> J = LogisticObjective(np.ones((8, 1)), np.arange(8) % 2)
    >>> block_inverse(J, np.zeros(1))(np.ones(1)).round(6)
    array([0.5])
    """
    stride, inverses = _stride(objective), []
    rows = slice(None, None, stride)
    X, rounding = objective.X_rough[rows], 1e-5 if objective.precision is np.float32 else 1e-10
    for v in np.atleast_2d(stride * objective.curvatures(theta, rows)):
        block = weighted_gram(X, v.astype(objective.precision))
        # A rare feature may be absent from the rows that we kept.
        unseen = np.where(block.diagonal() > 0, 0.0, v.sum())
        inverses.append(_inverse(block + np.diag(objective.penalty + unseen), rounding))
    M = np.array(inverses)

    def precondition(g: Floats) -> Floats:
        return centred((M @ g.reshape(len(M), -1, 1))[:, :, 0])

    return precondition


def main_directions(X: Any, r: int) -> Floats:
    """Find r perpendicular unit vectors (m, r): the intercept's, and those in which X varies most.

    Multiplying by Xᵀ and X stretches such directions most, so random vectors turn towards them.

    >>> np.abs(main_directions(np.diag([1.0, 1, 1000, 1]), 2)).round(3).T
    array([[1., 0., 0., 0.],
           [0., 0., 1., 0.]])
    """
    Q = X.T @ np.random.default_rng(0).standard_normal((X.shape[0], r), dtype=np.float32)
    Q = X.T @ (X @ Q)
    Q[:, 0] = np.eye(1, len(Q))
    return np.linalg.qr(Q.astype(float))[0]


def main_block_inverse(objective: LogLoss) -> Callable[[Floats], Operator]:
    """Prepare to invert the blocks in the main directions, and treat all others as equally curved.

    Returns:
        A function from θ to the preconditioner there.
    """
    X, penalty = objective.X_rough, objective.penalty
    Q = main_directions(X, MAIN_DIRECTIONS)
    C = (X @ Q.astype(objective.precision)).astype(float)
    lengths = squared_lengths(X)
    # Each row's mean square in the other directions, kept above what rounding leaves of it.
    rest = np.maximum(lengths - squared_lengths(C), 1e-6 * lengths) / (len(Q) - MAIN_DIRECTIONS)
    main_penalty = (Q.T * penalty) @ Q

    def at(theta: Floats) -> Operator:
        V = np.atleast_2d(objective.curvatures(theta))
        other = np.mean(V @ rest) + penalty.mean()
        M = np.array([_inverse(weighted_gram(C, v) + main_penalty, 1e-10) for v in V])
        M -= np.eye(MAIN_DIRECTIONS) / other  # since we divide the whole of G by it below

        def precondition(g: Floats) -> Floats:
            G = g.reshape(len(M), -1)
            return centred(G / other + (M @ (G @ Q)[:, :, None])[:, :, 0] @ Q.T)

        return precondition

    return at


class Preconditioner:
    """A `block_inverse` that is renewed whenever it has earned its cost.

    A renewal comes once the solver has done as much work as a renewal takes. So at most half
    the time goes on renewals, and on very wide data, where they are dear, none does.

    Args:
        objective: What is being minimised.
        credit: How many Hessian-vector products to count as done already.
    """

    def __init__(self, objective: LogLoss, credit: int = FIRST_CREDIT) -> None:
        self.objective, self.uses, self.price = objective, credit, _price_in_products(objective)
        self.inverse: Operator = identity
        self.provisional = True  # until the first renewal
        self._main: Callable[[Floats], Operator] | None = None

    def __call__(self, g: Floats) -> Floats:
        self.uses += 1
        return self.inverse(g)

    def run(self, optimiser: Optimiser, theta: Floats) -> Iterator[Iterate]:
        """Run Newton-CG or L-BFGS from θ, and consider a renewal after each step."""
        for point in optimiser(self.objective, theta, precondition=self):
            yield point
            self.renew(point.theta)

    def renew(self, theta: Floats) -> None:
        """Bring the inverse up to date at θ, if it has earned that."""
        if self.uses >= self.price:
            self.adopt(block_inverse(self.objective, theta))
        elif self.provisional:
            self.make_do(theta)

    def adopt(self, renewed: Operator) -> None:
        """Use this inverse, and start to save up for the next."""
        self.inverse, self.uses, self.provisional = renewed, 0, False

    def make_do(self, theta: Floats) -> None:
        """On wide data, use `main_block_inverse`, which is cheap enough for every step."""
        if self.price > DEAR and _main_directions_pay(self.objective):
            self._main = self._main or main_block_inverse(self.objective)
            self.inverse = self._main(theta)


def with_block_inverse(
    optimiser: Optimiser, objective: LogLoss, theta: Floats
) -> Iterator[Iterate]:
    """Run Newton-CG or L-BFGS from θ, with a `Preconditioner`."""
    return Preconditioner(objective).run(optimiser, theta)


def centred(D: Floats) -> Floats:
    """Flatten steps D (K, m), less the part common to all classes, which changes no probability."""
    return (D if len(D) == 1 else D - D.sum(axis=0) / len(D)).ravel()


def _inverse(block: Floats, rounding: float) -> Floats:
    block, units = equilibrate(block)
    block.flat[:: len(block) + 1] += rounding
    return symmetric_inverse(block) / units / units[:, None]


def _stride(objective: LogLoss) -> int:
    n, m = objective.X.shape
    return max(1, min(n // (ROWS_PER_COLUMN * m), MAX_STRIDE))


def _main_directions_pay(objective: LogLoss) -> bool:
    """Whether a product with the data costs enough, beside one with the directions, to save."""
    (n, m), entries = objective.X.shape, objective.X.size
    overhead = max(MAIN_DIRECTIONS * m / 4, 40_000)
    return min(n, m) > MAIN_DIRECTIONS and entries > overhead


def _price_in_products(objective: LogLoss) -> float:
    """Roughly how many Hessian-vector products take as long as `block_inverse`."""
    m, entries = objective.X.shape[1], objective.X.size  # the stored entries, if sparse
    return 2 + m / _stride(objective) / 6 + m**3 / entries
