"""Good starting points for a fit, each from a smaller problem or a cheaper solver.

A start only saves time. The solver that follows it decides where the minimum is.
"""

from copy import copy
from itertools import islice
from typing import NamedTuple

import numpy as np

from tellapart.arrays import Floats, Integers
from tellapart.heavy_rows import HeavyRowsPreconditioner, may_separate
from tellapart.logistic import with_ones
from tellapart.objectives import LogLoss, log_loss_objective
from tellapart.optimise import newton_cg, trace
from tellapart.preconditioning import with_block_inverse
from tellapart.stopping import relative

ROWS_PER_PARAMETER = 20
BRISK_STEPS = 12
STRONG = 1e-3  # a penalty on each weight, beside a mean loss, that leaves the valley fairly round
EASING = 2.5  # by how much it falls at each step; any faster, and the steps lag behind


class Start(NamedTuple):
    """A point, and the number of steps that it took to find."""

    theta: Floats
    n_iter: int


def head_start(objective: LogLoss, y: Integers, K: int) -> Start:
    """Choose the start that suits the shape of the data and the strength of the penalty."""
    (n, m), zero = objective.X.shape, Start(np.zeros(objective.size), 0)
    if not isinstance(objective.X, np.ndarray):
        return zero
    if n >= 8 * max(ROWS_PER_PARAMETER * objective.size, 1000):
        start = from_sample(objective, y, K)
    elif may_separate(objective):
        start = from_stronger_penalty(objective)
    elif 3 * n <= m and n <= 2000 and objective.penalty[1:].min() > 1e-12:
        start = from_span(objective, y, K)  # it forms an n × n matrix, and divides by the penalty
    else:
        return zero
    at_zero = objective.s.sum() * np.log(K)
    return start if objective.value_and_gradient(start.theta)[0] < at_zero else zero


def from_sample(objective: LogLoss, y: Integers, K: int) -> Start:
    """Fit a twelfth of the rows, roughly."""
    rows = np.random.default_rng(0).integers(len(y), size=len(y) // 12)
    X, s = objective.X[rows], 12 * objective.s[rows]
    return _solve(log_loss_objective(X, y[rows], K, objective.penalty[1:], s), 1e-3)


def from_span(objective: LogLoss, y: Integers, K: int) -> Start:
    """Fit n numbers for each class in place of d, where there are fewer rows than columns.

    A part of w at right angles to every row changes no score and adds to the penalty, so the
    best w has none. If B Bᵀ = L Lᵀ, the n columns of L are the rows' coordinates in their span.
    """
    unit = np.sqrt(objective.penalty[1:] / objective.penalty[1:].max())
    B = objective.X[:, 1:] / unit  # in these units every weight has the same penalty
    G = B @ B.T
    G.flat[:: len(G) + 1] += 1e-12 * G.diagonal().max() + 1e-300  # rows may be dependent
    L = np.linalg.cholesky(G)
    small = log_loss_objective(with_ones(L), y, K, objective.penalty.max(), objective.s)
    theta, n_iter = _solve(small, 1e-6)
    Theta = theta.reshape(-1, len(L) + 1)
    W = np.linalg.solve(L.T, Theta[:, 1:].T).T @ B / unit
    return Start(np.column_stack([Theta[:, 0], W]).ravel(), n_iter)


def from_stronger_penalty(objective: LogLoss) -> Start:
    """Ease a strong penalty down to the true one, with one rough Newton step at each strength.

    Under a weak penalty, the first steps from 0 would fit the rows with weights far larger than
    they need, and many more steps would go on undoing that.
    """
    J, theta = copy(objective), np.zeros(objective.size)
    first_factor = STRONG * J.s.sum() / J.penalty[1:].min()
    factors = EASING ** np.arange(round(np.log(first_factor) / np.log(EASING)), -1, -1)
    J.set_penalty(first_factor * objective.penalty)
    J.use_single_precision()  # and keep to it, since a start need not be exact
    precondition = HeavyRowsPreconditioner(J)
    n_iter, last = 0, np.inf
    for factor in factors:
        J.set_penalty(factor * objective.penalty)
        value, _ = J.value_and_gradient(theta)
        if value > 0.98 * last:  # the classes overlap, and the penalty has ceased to matter
            break
        precondition.renew(theta)
        *_, point = islice(newton_cg(J, theta, precondition), 2)  # the start, and one step
        theta, n_iter, last = point.theta, n_iter + 1, value
    return Start(theta, n_iter)


def rough_minimum(objective: LogLoss) -> Start:
    """Start where Newton-CG ends if it converges briskly, or else from 0.

    Slow progress suggests that there is no minimum, and then it may have run far off.
    """
    found = _solve(objective, 1e-7, BRISK_STEPS)
    return found if found.n_iter < BRISK_STEPS else Start(np.zeros(objective.size), 0)


def _solve(objective: LogLoss, tol: float, max_iter: int = 30) -> Start:
    objective.use_single_precision()
    steps = with_block_inverse(newton_cg, objective, np.zeros(objective.size))
    path = trace(relative(steps), tol, max_iter)
    return Start(path[-1].theta, len(path) - 1)
