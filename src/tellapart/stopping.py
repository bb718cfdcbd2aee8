"""When a fit of the mean log-loss is finished, in standardised units."""

from collections.abc import Iterable, Iterator

import numpy as np

from tellapart.optimise import Iterate

NEGLIGIBLE_LOSS = 1e-6
# Where only the penalty curves the valley, the distance left is at most gradient / penalty.
# That bound is loose, and probabilities come out about a hundred times closer than this.
DISTANCE = 1e-3
ROUNDING = 1e-15


def relative(iterates: Iterable[Iterate]) -> Iterator[Iterate]:
    """Divide each gradient by its objective, a mean loss, for a stopping rule to judge.

    Where the classes barely overlap the loss is tiny, and so is its gradient, long before the
    minimum is near.

    >>> next(relative([Iterate(np.zeros(1), 0.5, np.ones(1))])).gradient.round(3)
    array([2.])
    """
    return (Iterate(theta, J, g / (J + NEGLIGIBLE_LOSS)) for theta, J, g in iterates)


def strictness(point: Iterate, tol: float, penalty: float) -> float:
    """The factor by which to tighten tol, so that the gradient is small beside the penalty.

    If one class stands apart while others overlap, the loss stays large and the valley is all
    but flat. We never ask for a gradient that would be lost in rounding.

    >>> point = Iterate(np.zeros(1), 0.3, np.zeros(1))
    >>> [round(strictness(point, 1e-6, penalty)) for penalty in (1e-2, 1e-6)]
    [1, 300]
    """
    enough = DISTANCE * penalty
    attainable = ROUNDING * (1 + np.abs(point.theta).max()) * point.value + 1e-300
    return max(1.0, tol * (point.value + NEGLIGIBLE_LOSS) / max(enough, attainable))


def strict(iterates: Iterable[Iterate], tol: float, penalty: float) -> Iterator[Iterate]:
    """Magnify each relative gradient by its `strictness`."""
    for point in relative(iterates):
        yield point._replace(gradient=point.gradient * strictness(point, tol, penalty))
