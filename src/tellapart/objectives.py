"""Log-loss plus an L2 penalty, in the form that the optimisers ask for.

`X` is the (n, d + 1) design matrix with its leading column of ones, dense or sparse. `lam` is
one strength λ for all d weights, or one for each, and `s` holds the weights of the rows. An
objective keeps its working for the last point that it saw, since its Hessian is usually
wanted there next.
"""

from typing import Any

import numpy as np

from tellapart import softmax
from tellapart.arrays import Array, Floats, Integers
from tellapart.gram import BLOCK_ROWS, squared_lengths, weighted_gram
from tellapart.logistic import gradient, sigmoid
from tellapart.optimise import Iterate, Operator

ALL = slice(None)
# Single precision keeps seven digits. Inverting at a condition number of 1e5 may cost five.
MAX_SINGLE_CONDITION = 1e5


class _Penalised:
    """The data and the penalty, which spares the intercept."""

    def __init__(self, X: Any, lam: Array | float, s: Array | float) -> None:
        self.X, self.n_rows = X, X.shape[0]
        self.s = np.full(self.n_rows, s, dtype=float)
        self.penalty = np.zeros(X.shape[1])
        self.penalty[1:] = lam
        # Hessian products and preconditioners read this copy of X, and work in its precision.
        self.X_rough = X
        self.precision: type[np.floating] = np.float64
        self._last = Iterate(np.empty(0), np.nan, np.empty(0))

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        if not np.array_equal(theta, self._last.theta):
            self._last = Iterate(theta.copy(), *self._evaluate(theta))
        return self._last.value, self._last.gradient.copy()

    def _evaluate(self, theta: Floats) -> tuple[float, Floats]:
        raise NotImplementedError

    def set_penalty(self, penalty: Floats) -> None:
        """Change the strengths (d + 1,), without evaluating the loss at the last point again."""
        theta, value, g = self._last
        pull = ((penalty - self.penalty) * theta.reshape(-1, len(penalty))).ravel()
        self.penalty = penalty
        self._last = Iterate(theta, value + float(theta @ pull) / 2, g + pull)

    def use_single_precision(self, condition: float = MAX_SINGLE_CONDITION) -> None:
        """Halve the digits in Hessian products, if the penalty keeps to this `condition` number.

        The gradient keeps all its digits, so the minimum stays where it is.
        """
        with np.errstate(over="ignore"):
            X = self.X.astype(np.float32)
            steepest = self.s.max() * squared_lengths(X.T)[1:] / 4
        if (steepest < condition * self.penalty[1:]).all():
            self.X_rough, self.precision = X, np.float32

    def use_double_precision(self) -> None:
        """Give Hessian products all their digits, as they have at first."""
        self.X_rough, self.precision = self.X, np.float64


class LogisticObjective(_Penalised):
    """J(θ) = summed log-loss + ½ λ ‖w‖², for n labels y that are 0 or 1.

    >>> J = LogisticObjective(np.array([[1, -1], [1, 2]]), np.array([0, 1]), lam=2.0)
    >>> J.hessian(np.zeros(2))
    array([[0.5 , 0.25],
           [0.25, 3.25]])
    """

    def __init__(self, X: Any, y: Array, lam: Array | float = 0.0, s: Array | float = 1.0) -> None:
        super().__init__(X, lam, s)
        self.y, self.sign = y, 1.0 - 2.0 * y
        self.size, self._signed_s = X.shape[1], self.s * self.sign

    def _evaluate(self, theta: Floats) -> tuple[float, Floats]:
        u = self.sign * (self.X @ theta)  # the log-odds of the wrong class
        e = np.exp(-np.abs(u))  # softplus(u) and sigmoid(u) share this, the dearest step
        self._wrong = np.maximum(e, u > 0) / (1 + e)
        pull = self.penalty * theta
        value = self.s @ np.maximum(u, 0.0) + self.s @ np.log1p(e) + theta @ pull / 2
        return float(value), (self._signed_s * self._wrong) @ self.X + pull

    def hessian(self, theta: Floats) -> Floats:
        return weighted_gram(self.X, self.curvatures(theta)) + np.diag(self.penalty)

    def hessian_operator(self, theta: Floats) -> Operator:
        X, precision = self.X_rough, self.precision
        v = self.curvatures(theta).astype(precision)
        return lambda u: (v * (X @ u.astype(precision))) @ X + self.penalty * u

    def hessian_block(self, theta: Floats, active: Integers) -> Floats:
        H = weighted_gram(self.X[:, active], self.curvatures(theta))
        return H + np.diag(self.penalty[active])

    def batch_gradient(self, theta: Floats, rows: Integers) -> Floats:
        g = gradient(theta, self.X[rows], self.y[rows], self.s[rows])
        return self.n_rows / len(rows) * g + self.penalty * theta

    def curvatures(self, theta: Floats, rows: slice = ALL) -> Floats:
        """Each row's weight in the Hessian, s p (1 − p): (n,)."""
        self.value_and_gradient(theta)
        return self.s[rows] * self._wrong[rows] * (1 - self._wrong[rows])

    def probabilities(self, theta: Floats) -> Floats:
        """The probabilities of classes 0 and 1: (n, 2)."""
        z = self.X @ theta
        return sigmoid(np.array([-z, z])).T


class SoftmaxObjective(_Penalised):
    """J(θ) = summed log-loss + ½ λ Σₖ ‖wₖ‖², for one-hot labels Y (n, K).

    The vector θ is the K rows of Theta laid end to end.

    >>> J = SoftmaxObjective(np.array([[1, -1], [1, 2]]), np.eye(2), lam=2.0)
    >>> J.value_and_gradient(np.zeros(4))[1]
    array([ 0. ,  1.5,  0. , -1.5])
    """

    def __init__(self, X: Any, Y: Array, lam: Array | float = 0.0, s: Array | float = 1.0) -> None:
        super().__init__(X, lam, s)
        self.Y, self.K, self._others = Y, Y.shape[1], 1.0 - Y
        self.size = self.K * X.shape[1]

    def _evaluate(self, theta: Floats) -> tuple[float, Floats]:
        Theta = theta.reshape(self.K, -1)
        Z = softmax.shift(softmax.scores(Theta, self.X))
        P = np.exp(Z)
        totals = P.sum(axis=1)
        P /= totals[:, None]
        self._P = P
        # Near p = 1, both p − 1 and log p lose their digits. The other classes' total keeps them.
        R = (P * self._others).T
        wrong = R.sum(axis=0)
        R -= self.Y.T * wrong
        R *= self.s
        losses = np.where(wrong < 1e-8, wrong, np.log(totals) - np.einsum("ik,ik->i", self.Y, Z))
        pull = self.penalty * Theta
        value = self.s @ losses + theta @ pull.ravel() / 2
        return float(value), (R @ self.X + pull).ravel()

    def hessian(self, theta: Floats) -> Floats:
        H = softmax.hessian(self.probabilities(theta), self.X, self.s)
        return H + np.diag(np.tile(self.penalty, self.K))

    def hessian_operator(self, theta: Floats) -> Operator:
        X, precision = self.X_rough, self.precision
        P = self.probabilities(theta)  # in double precision, or 1 − p would be lost near p = 1

        def times_H(v: Floats) -> Floats:
            V = v.reshape(self.K, -1)
            HV = softmax.hessian_product(V.astype(precision), P, X, self.s, precision)
            return (HV + self.penalty * V).ravel()

        return times_H

    def hessian_block(self, theta: Floats, active: Integers) -> Floats:
        P, (k, j) = self.probabilities(theta), np.divmod(active, len(self.penalty))
        H = np.zeros((len(active), len(active)))
        for start in range(0, self.n_rows, BLOCK_ROWS):  # between different classes
            rows = slice(start, start + BLOCK_ROWS)
            H -= weighted_gram(self.X[rows][:, j] * P[rows][:, k], self.s[rows])
        for l, v in enumerate(self.curvatures(theta)):  # within a class
            own = slice(*np.searchsorted(k, [l, l + 1]))
            H[own, own] = weighted_gram(self.X[:, j[own]], v)
        return H + np.diag(self.penalty[j])

    def batch_gradient(self, theta: Floats, rows: Integers) -> Floats:
        Theta = theta.reshape(self.K, -1)
        G = softmax.gradient(Theta, self.X[rows], self.Y[rows], self.s[rows])
        return (self.n_rows / len(rows) * G + self.penalty * Theta).ravel()

    def curvatures(self, theta: Floats, rows: slice = ALL) -> Floats:
        """Each row's weight in each class's own block of the Hessian: (K, n)."""
        P = self.probabilities(theta)[rows].T
        likely = P > 0.5  # there 1 − p loses digits, so add up the other classes instead
        return self.s[rows] * P * np.where(likely, np.sum(P * ~likely, axis=0), 1 - P)

    def probabilities(self, theta: Floats) -> Floats:
        """The probability of each class: (n, K)."""
        self.value_and_gradient(theta)
        return self._P


class CentredSoftmaxObjective(SoftmaxObjective):
    """The same J, for Newton's method started where the rows of Theta sum to zero.

    Adding one vector to every row leaves the loss as it is, so the Hessian is singular. The
    gradient has no part in those directions. Giving them some curvature therefore changes no
    step, and makes the matrix positive definite.

    >>> CentredSoftmaxObjective(np.ones((4, 1)), np.eye(2)[[0, 0, 1, 1]]).hessian(np.zeros(2))
    array([[ 1.5, -0.5],
           [-0.5,  1.5]])
    """

    def hessian(self, theta: Floats) -> Floats:
        H = super().hessian(theta)
        typical = H.diagonal().reshape(self.K, -1).mean(axis=0)
        blocks = H.reshape(self.K, len(typical), self.K, -1)
        blocks += np.diag(typical / self.K)[:, None, :]
        return H

    def hessian_block(self, theta: Floats, active: Integers) -> Floats:
        # An L1 penalty does notice a common change in the weights, but not in the intercepts.
        H = super().hessian_block(theta, active)
        intercepts = np.flatnonzero(active % len(self.penalty) == 0)
        if len(intercepts) == self.K:
            H[np.ix_(intercepts, intercepts)] += H.diagonal()[intercepts].min()
        return H


LogLoss = LogisticObjective | SoftmaxObjective


def log_loss_objective(
    X: Any, y: Integers, K: int, lam: Array | float = 0.0, s: Array | float = 1.0
) -> LogLoss:
    """Choose the objective for labels y from 0 to K − 1.

    >>> [log_loss_objective(np.ones((K, 5)), np.arange(K), K).size for K in (2, 3)]
    [5, 15]
    """
    if K == 2:
        return LogisticObjective(X, y, lam, s)
    return CentredSoftmaxObjective(X, softmax.one_hot(y, K), lam, s)
