"""Invert positive definite matrices by halves, so that the work falls in matrix products."""

from contextlib import suppress

import numpy as np

from tellapart.arrays import Array

SMALL = 32  # up to this side, `np.linalg` is quicker


def symmetric_inverse(A: Array) -> Array:
    """The inverse of a symmetric A (m, m), which is quickest if A is positive definite.

    >>> symmetric_inverse(np.diag([2.0, 4.0]))
    array([[0.5 , 0.  ],
           [0.  , 0.25]])
    """
    if len(A) > 2 * SMALL:
        with suppress(np.linalg.LinAlgError):  # rounding can leave a Gram matrix indefinite
            W = inverse_factor(A)
            return W.T @ W
    return np.linalg.inv(A)


def inverse_factor(A: Array) -> Array:
    """The lower triangular W with Wᵀ W = A⁻¹, for each positive definite A (..., m, m).

    It is the inverse of Cholesky's factor L. The result has the precision of A.

    >>> inverse_factor(np.array([[4.0, 2.0], [2.0, 2.0]]))
    array([[ 0.5,  0. ],
           [-0.5,  1. ]])
    """
    if A.shape[-1] <= SMALL:
        return np.linalg.inv(np.linalg.cholesky(A))
    W, h = np.zeros_like(A), A.shape[-1] // 2
    W[..., :h, :h] = first = inverse_factor(A[..., :h, :h])
    below = A[..., h:, :h] @ first.mT  # the lower left quarter of L
    W[..., h:, h:] = second = inverse_factor(A[..., h:, h:] - below @ below.mT)
    W[..., h:, :h] = -second @ (below @ first)
    return W
