import numpy as np

from bookproof.equations import Index
from tellapart.heavy_rows import Heavy, heavy_rows_inverse
from tellapart.logistic import sigmoid, with_ones
from tellapart.objectives import SoftmaxObjective
from tellapart.optimise import minimise, newton
from tellapart.softmax import (
    gradient,
    hessian,
    hessian_product,
    log_loss,
    log_sum_exp,
    one_hot,
    scores,
    softmax,
)

__all__ = ["gradient", "hessian_product", "log_loss", "log_sum_exp", "scores", "softmax"]


def classes(K):
    return {"K": K, "k": Index(K), "l": Index(K), "m": Index(K)}


def row(rng, K=4):
    """The scores and the one-hot label of a single row."""
    return classes(K) | {
        r"\mathbf{z}": rng.normal(size=K),
        r"\mathbf{y}": np.eye(K)[rng.integers(K)],
        r"\mathbf{u}": rng.normal(size=K),
        "c": rng.normal(),
    }


def two_classes(rng):
    return row(rng, 2) | {r"\sigma": sigmoid}


def four_classes(rng):
    return row(rng) | {r"\sigma": sigmoid}


def equal_changes(rng):
    return row(rng) | {r"\mathbf{u}": np.full(4, rng.normal())}


def all_tied(rng):
    return row(rng) | {r"\mathbf{z}": np.full(4, rng.normal())}


def one_far_ahead(rng):
    return row(rng) | {r"\mathbf{z}": np.array([rng.normal(), -50, -60, -70])}


def evenly_split(rng):
    return row(rng, 2) | {r"\mathbf{z}": np.ones(2), r"\mathbf{u}": np.array([1.5, -1.5])}


def data(rng):
    n, d, K = 5, 1, 3
    X = with_ones(rng.normal(size=(n, d)))
    return classes(K) | {
        r"\tilde{\mathbf{X}}": X,
        r"\mathbf{Y}": one_hot(rng.permutation(n) % K, K),
        r"\boldsymbol{\Theta}": rng.normal(size=(K, d + 1)),
        r"\mathbf{V}": rng.normal(size=(K, d + 1)),
        r"\eta": 0.0,
        "n": n,
        "i": Index(n),
    }


def hessian_blocks(Theta, X):
    K, m = Theta.shape
    return hessian(softmax(scores(Theta, X)), X).reshape(K, m, K, m).swapaxes(1, 2)


def by_hand(rng):
    return classes(3) | {
        r"\mathbf{z}": np.log([1.0, 2, 5]),
        r"\mathbf{y}": np.array([0.0, 1, 0]),
    }


def unfitted(rng):
    scene = data(rng)
    X, Theta = scene[r"\tilde{\mathbf{X}}"], scene[r"\boldsymbol{\Theta}"]
    return scene | {
        r"\lambda": rng.uniform(0.5, 2),
        r"\mathbf{X}": X[:, 1:],
        r"\mathbf{W}": Theta[:, 1:],
    }


def fitted(rng):
    scene = unfitted(rng)
    J = SoftmaxObjective(scene[r"\tilde{\mathbf{X}}"], scene[r"\mathbf{Y}"], scene[r"\lambda"])
    Theta = minimise(newton(J, np.zeros(J.size)), tol=1e-13).theta.reshape(J.K, -1)
    return scene | {r"\boldsymbol{\Theta}": Theta, r"\mathbf{W}": Theta[:, 1:]}


def heavy_rows(rng):
    return {r"\mathbf{M}": rng.normal(size=(2, 4)), r"\mathbf{g}": rng.normal(size=4)}


def through_heavy_rows(M, g):
    r, m = M.shape
    heavy = Heavy(np.arange(r)[None], np.ones((1, r)), rest=1.0)
    return heavy_rows_inverse(M, np.zeros(m), heavy)(g)
