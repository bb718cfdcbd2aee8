"""Advance a stack of problems that share one Gram matrix, nearly always to the optimum.

The state starts at β = 0, and stays feasible even in a problem that is left unfinished.
"""

from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import cast

import numpy as np

from tellapart.arrays import Floats, Integers
from tellapart.svm.active_set import active_set_rounds
from tellapart.svm.batch import batch_smo
from tellapart.svm.correction import correct
from tellapart.svm.guess import first_guess
from tellapart.svm.radial import LazyRows
from tellapart.svm.stack import Gram
from tellapart.svm.state import State, is_free, midpoint, part, restart_unbalanced, violation

FEW = 6  # fewer problems than this are quicker to step through one by one
# On short problems, multiplying by all of K is quicker than SMO's many steps. The fewer the
# problems that share the cost of each step, the longer they may be.
SHORT, SHORT_IF_FEW, SHORT_ALONE = 100, 900, 600
LONGEST_BATCHED = 800  # longer problems gain nothing by sharing calls to NumPy
WASTE = 20_000  # so many needless entries in the linear systems cost as much as more calls
GUESS_SIZE = 2**18  # about this many kernel values stay in the processor's cache


def advance_apart(K: Floats | LazyRows, tol: float, members: Integers, state: State) -> Integers:
    """For classes that barely overlap, where SMO needs few steps. Count each problem's."""
    problems, m = members.shape
    steps = np.zeros(problems, dtype=int)
    if problems >= FEW:
        steps = batch_smo(Gram(K, m // 2), members, state, tol, stragglers=2, max_steps=m)
    return steps + _finish_alone(K, tol, members, state)


def advance_overlapping(
    K: Floats, tol: float, spare: float, members: Integers, state: State
) -> Integers:
    """For classes with many support vectors. Count each problem's SMO steps.

    The memory may hold `spare` numbers besides K.
    """
    problems, m = members.shape
    gram, steps = Gram(K, m // 2), np.zeros(problems, dtype=int)
    capacity = int(spare / 6 // m**2)  # `correct` makes a few copies of each Gram matrix
    short = SHORT_ALONE if problems == 1 else SHORT + SHORT_IF_FEW / np.sqrt(problems)

    with np.errstate(all="ignore"):  # a guess that overflows is never accepted
        left, beta, pull = np.arange(0), state.beta.copy(), np.zeros(members.shape)
        if capacity and m <= short:
            left = np.arange(problems)
            _guess(gram, members, state, left, beta, pull)
        elif capacity and m <= LONGEST_BATCHED and problems >= FEW:
            steps = batch_smo(gram, members, state, max(tol, 0.05), problems // 4, m // 2)
            worst = violation(state)
            left = np.flatnonzero(worst > tol)
            beta, pull = state.beta.copy(), state.g - midpoint(state)[:, None]
            _guess(gram, members, state, np.flatnonzero(worst > 1), beta, pull)  # SMO got nowhere
        for some in _alike(left, is_free(state._replace(beta=beta)).sum(axis=1), capacity):
            correct(gram, members, state, some, beta[some], pull[some], tol)
    return steps + _finish_alone(K, tol, members, state)


def _guess(
    gram: Gram, members: Integers, state: State, chosen: Integers, beta: Floats, pull: Floats
) -> None:
    """Write a first guess at the `chosen` problems into `beta` and `pull`."""
    # Its cost grows with the square of the length, so drop all the padding that we can.
    padding = state.lower == state.upper
    lengths, places = (~padding).sum(axis=1), padding.argsort(axis=1, kind="stable")
    chosen = chosen[np.argsort(-lengths[chosen], kind="stable")]
    while len(chosen):
        m = lengths[chosen[0]]
        groups = max(1, round(len(chosen) * m**2 / GUESS_SIZE))
        height = ceil(len(chosen) / groups)
        some, chosen = chosen[:height], chosen[height:]
        at = some[:, None], places[some, :m]
        own = part(state, at)
        K = gram.rough_copies(members[at], own.lower + own.upper)
        beta[at], pull[at] = first_guess(K, own, steps=32)


def _alike(chosen: Integers, free: Integers, most: int) -> Iterator[Integers]:
    """Group problems by their numbers of `free` rows, since each pays for its group's largest."""
    chosen = chosen[np.argsort(-free[chosen], kind="stable")]
    while len(chosen):
        waste = (free[chosen[0]] - free[chosen]) ** 2
        size = min(most, np.count_nonzero(waste.cumsum() <= WASTE))
        yield chosen[:size]
        chosen = chosen[size:]


def _finish_alone(K: Floats | LazyRows, tol: float, members: Integers, state: State) -> Integers:
    """Run SMO on each unfinished problem in turn, and count its steps."""
    restart_unbalanced(state)
    steps = np.zeros(len(members), dtype=int)
    for p in (violation(state) > tol).nonzero()[0]:
        own = p, (state.lower[p] < state.upper[p]).nonzero()[0]
        rows = members[own]
        # The rows of other classes become padding, so that K need not be copied.
        if isinstance(K, LazyRows):
            span, matrix = slice(0, len(K.X)), cast(Floats, K)  # SMO reads only whole rows
        else:
            span = slice(rows[0], rows[-1] + 1)
            matrix = K[span, span]
        places, arrays = rows - span.start, np.zeros((4, span.stop - span.start))
        arrays[:, places] = part(state, own)
        steps[p] = sum(islice(active_set_rounds(matrix, State(*arrays), tol), 500))
        state.beta[own], state.g[own] = arrays[:2, places]
    return steps
