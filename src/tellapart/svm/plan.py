"""Look at the data, and choose the method that is to advance each stack of problems first."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tellapart.arrays import Floats, Integers
from tellapart.kernels import Kernel, gram, linear
from tellapart.svm.bold_path import bold_path
from tellapart.svm.interior_point import interior_point
from tellapart.svm.low_rank import few_features
from tellapart.svm.radial import LazyRows, lift, lifted_rbf
from tellapart.svm.solve import WHOLE, suits_interior_point
from tellapart.svm.state import State, labels, part
from tellapart.svm.together import LONGEST_BATCHED, advance_apart, advance_overlapping

STACK_SIZE = 2**16  # the most entries in a stack, unless one problem has more
APART = 0.1  # with less confusion than this, few rows will be support vectors
SAMPLE = 64
SHORT_LINEAR = 480  # shorter linear problems with many columns do better by way of K
LAZY = 200  # with fewer rows, all of K costs less than asking for it piece by piece
TILE_SIDE = 1024  # rows; with more, most of a tile's K would lie outside the cache

Advance = Callable[[Integers, State], Integers]


class Plan(NamedTuple):
    """The kernel, rows and tolerance to solve with, and how to begin.

    `advance(members, state)` moves a stack of up to `stack_size` entries from β = 0, and
    returns the SMO steps that it took, if any.
    """

    kernel: Kernel
    X: Floats
    tol: float
    advance: Callable[[Integers, State], Integers | None]
    stack_size: int = STACK_SIZE


def make_plan(
    kernel: Kernel, X: Floats, counts: Integers, C: Floats, tol: float, values: float
) -> Plan:
    """Plan for X (n, d) sorted by class, with prices C (n,) and memory for so many `values`."""
    (n, d), sizes = X.shape, sorted(counts.tolist())
    typical, fits, apart = 2 * n // len(sizes), 2 * n * n <= values, False
    if kernel is linear and suits_interior_point(typical, d):
        if typical > 4 * d or 2 * sizes[-1] > SHORT_LINEAR:
            return Plan(kernel, X, tol, partial(_interior_point, X, values))
    elif (lifted := lift(kernel, X)) is not None:
        chance = 1 - counts @ counts / n**2  # the confusion if X said nothing about the class
        kernel, X, apart = lifted_rbf, lifted, confusion(lifted, counts) < min(APART, chance / 3)
        if not apart and (plan := _plan_features(X, counts, C, tol, values)):
            return plan

    if fits and (apart or sum(sizes[-2:]) <= WHOLE):
        return Plan(kernel, X, tol, _with_gram(kernel, tol, values, apart, X))
    # A tile spans up to 4 sides. The memory is shared by its K and a dozen arrays of the stack.
    side = min(TILE_SIDE, int(np.sqrt(values) / 6))
    if 2 * typical <= side and sizes[-1] <= min(side, WHOLE // 2):
        begin = partial(_with_gram, kernel, tol, values / 2, apart)
        return Plan(kernel, X, tol, partial(_by_tiles, begin, X, side), int(values / 48))
    return Plan(kernel, X, tol, lambda members, state: None)


def _with_gram(kernel: Kernel, tol: float, values: float, apart: bool, X: Floats) -> Advance:
    if apart:
        return partial(advance_apart, LazyRows(X) if len(X) > LAZY else gram(kernel, X), tol)
    return partial(advance_overlapping, gram(kernel, X), tol, values - len(X) ** 2)


def _by_tiles(
    begin: Callable[[Floats], Advance], X: Floats, side: int, members: Integers, state: State
) -> Integers:
    """For many small classes, whose whole K would not fit: share it among neighbouring pairs."""
    problems, m = members.shape
    tile = members[:, 0] // side * len(X) + members[:, m // 2] // side
    steps = np.zeros(problems, dtype=int)
    for number in np.unique(tile):
        chosen = np.flatnonzero(tile == number)
        used = np.unique(members[chosen])
        advance = begin(X[used])
        for some in np.array_split(chosen, 1 + len(chosen) * m // STACK_SIZE):
            own = part(state, some)
            steps[some] = advance(used.searchsorted(members[some]), own)
            state.beta[some], state.g[some] = own.beta, own.g
        del advance  # frees this tile's K before the next is made
    return steps


def confusion(lifted: Floats, counts: Integers) -> float:
    """In a sample of lifted rows, the share whose nearest neighbour is of another class."""
    sample = np.arange(0, len(lifted), 1 + len(lifted) // SAMPLE)
    some, classes = lifted[sample], counts.cumsum().searchsorted(sample, "right")
    K = lifted_rbf(some, some)
    K.flat[:: len(K) + 1] = 0
    return np.count_nonzero(classes[K.argmax(axis=1)] != classes) / len(K)


def _plan_features(
    lifted: Floats, counts: Integers, C: Floats, tol: float, values: float
) -> Plan | None:
    """Solve a linear problem instead, if few features give the kernel exactly enough."""
    n, length = len(lifted), np.sort(counts)[-2:].sum()
    price = max(C.max(), 1)  # a small C shrinks the scores too, so it is no reason to be lax
    # Errors in K of this size move no gradient by more than tol / 8, nor a violation by tol / 4.
    error = tol / (8 * price * length)
    negligible = tol / (price * np.sqrt(length))  # usually harmless, as errors of both signs cancel
    # A step costs the square of the number of features, so only long problems can afford many.
    typical = 2 * n / len(counts)
    affordable = (3.7 if len(counts) > 2 else 2.4) * np.sqrt(typical)  # lone SMO is quick
    budget = int(min(affordable, 50 + typical / 60, 200, values / (16 * n)))
    L = few_features(lambda i: lifted_rbf(lifted[i], lifted), n, error, negligible, budget)
    if L is None:
        return None
    advance = partial(bold_path, L, tol=0.75 * tol, negligible=negligible)
    return Plan(linear, L, 0.75 * tol, advance, int(min(2**20, values / 4) / L.shape[1]))


def _interior_point(X: Floats, values: float, members: Integers, state: State) -> None:
    if members.shape[1] <= LONGEST_BATCHED and 4 * members.size * X.shape[1] <= values:
        interior_point(X[members], labels(state), state)
