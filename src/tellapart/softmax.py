"""Logistic regression for K classes: the softmax, the loss and its derivatives.

Throughout, `X` is the (n, d + 1) design matrix with its leading column of ones, `Theta` is
(K, d + 1) with one row of parameters for each class, `Y` is the (n, K) one-hot matrix of
labels, and `s` holds the weights of the rows, or one weight for all.
"""

import numpy as np

from tellapart.arrays import Array, Floats
from tellapart.gram import weighted_gram


def shift(Z: Array) -> Floats:
    """Subtract from each row of scores its largest, which becomes exactly 0.

    Scores that tie for the lead become 0 even if they are infinite.

    >>> shift(np.array([[1.0, 3.0], [-np.inf, -np.inf]]))
    array([[-2.,  0.],
           [ 0.,  0.]])
    """
    with np.errstate(over="ignore", invalid="ignore"):
        top = Z.max(axis=-1, keepdims=True)
        if np.isfinite(top).all():
            return np.subtract(Z, top, dtype=float)
        return np.where(top == Z, 0.0, Z - top)


def softmax(Z: Array) -> Floats:
    """Turn scores (n, K) or (K,) into probabilities that sum to 1 in each row.

    >>> softmax(np.array([1000, 1000 + np.log(3), -np.inf])).round(6)
    array([0.25, 0.75, 0.  ])
    """
    E = np.exp(shift(Z))
    return E / E.sum(axis=-1, keepdims=True)


def log_softmax(Z: Array) -> Floats:
    """Compute log(softmax(Z)), even where the probability is too small to store.

    >>> log_softmax(np.array([0.0, 1000.0]))
    array([-1000.,     0.])
    """
    Z = shift(Z)
    return Z - np.log(np.exp(Z).sum(axis=-1, keepdims=True))


def log_sum_exp(Z: Array) -> Floats:
    """Compute log(sum(exp(Z))) for each row, without overflow.

    >>> log_sum_exp(np.array([[1000.0, 1000.0], [0.0, -np.inf]])).round(3).tolist()
    [1000.693, 0.0]
    """
    return Z.max(axis=-1) + np.log(np.exp(shift(Z)).sum(axis=-1))


def one_hot(y: Array, K: int) -> Floats:
    """Turn n labels from 0 to K - 1 into the (n, K) matrix Y.

    >>> one_hot(np.array([2, 0]), 3)
    array([[0., 0., 1.],
           [1., 0., 0.]])
    """
    return np.equal.outer(np.arange(K), y).T.astype(float)


def scores(Theta: Floats, X: Array) -> Floats:
    """Score every row for every class. The result has shape (n, K).

    >>> scores(np.array([[0.0, 1.0], [1.0, 0.0]]), np.array([[1.0, 5.0]]))
    array([[5., 1.]])
    """
    # This is X @ Theta.T, stored class by class: sums over classes are then quick.
    return (Theta @ X.T).T


def log_loss(Theta: Floats, X: Array, Y: Array, s: Array | float = 1.0) -> float:
    """Sum -log(probability of the true class) over the rows.

    >>> round(log_loss(np.zeros((3, 1)), np.ones((3, 1)), np.eye(3)), 4)  # 3 log 3
    3.2958
    """
    losses = -np.sum(Y * log_softmax(scores(Theta, X)), axis=1)
    return float(np.sum(s * losses))


def gradient(Theta: Floats, X: Array, Y: Array, s: Array | float = 1.0) -> Floats:
    """Differentiate the log-loss once. The result has the shape of Theta.

    >>> gradient(np.zeros((2, 2)), np.array([[1, -1], [1, 2]]), np.eye(2))
    array([[ 0. ,  1.5],
           [ 0. , -1.5]])
    """
    P = softmax(scores(Theta, X))
    return (s * (P - Y).T) @ X


def hessian(P: Floats, X: Array, s: Array | float = 1.0) -> Floats:
    """Differentiate the log-loss twice, where the (n, K) probabilities are P.

    The rows of Theta are laid end to end, so the result is a K by K arrangement of
    blocks, each (d + 1, d + 1).

    >>> hessian(np.full((4, 2), 0.5), np.ones((4, 1)))
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    K, m = P.shape[1], X.shape[1]
    H = np.zeros((K, m, K, m))
    for k in range(K):
        for l in range(k):
            block = weighted_gram(X, s * P[:, k] * P[:, l])
            H[k, :, l] = H[l, :, k] = -block
            H[k, :, k] += block  # each row of blocks sums to zero
            H[l, :, l] += block
    return H.reshape(K * m, K * m)


def hessian_product(
    V: Floats, P: Floats, X: Array, s: Array | float = 1.0, precision: type = float
) -> Floats:
    """Multiply V, shaped like Theta, by the Hessian where the probabilities are P.

    >>> hessian_product(np.array([[1.0], [0.0]]), np.full((4, 2), 0.5), np.ones((4, 1)))
    array([[ 1.],
           [-1.]])
    """
    U = scores(V, X)
    R = P * (U - np.sum(P * U, axis=1, keepdims=True))
    return (s * R.T).astype(precision) @ X
