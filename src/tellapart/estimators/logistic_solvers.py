"""The solvers that `LogisticRegression` offers, and how it chooses among them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from tellapart import optimise
from tellapart.arrays import Floats
from tellapart.curvature import batch_curvature, greatest_curvature
from tellapart.heavy_rows import SLOW_SOLVE, HeavyRowsPreconditioner, may_separate
from tellapart.objectives import MAX_SINGLE_CONDITION, LogLoss
from tellapart.optimise import Iterate
from tellapart.optimise.proximal import active_set
from tellapart.preconditioning import with_block_inverse

# A square matrix with this many rows takes 200 MB.
MAX_MATRIX_ROWS = 5000
BATCH_SIZE = 64
# The curvature of a mean loss along a standardised column is at most 1/4, and often about this.
USUAL_CURVATURE = 0.05


class Problem(NamedTuple):
    """Minimise objective(θ) + Σⱼ l1ⱼ |θⱼ|, from θ = start."""

    objective: LogLoss
    start: Floats
    l1: Floats
    random_state: np.random.RandomState | int | None

    @property
    def weakest_penalty(self) -> float:
        """The least strength, of both kinds together, on any weight."""
        penalty = self.objective.penalty
        return float((penalty + self.l1[: len(penalty)])[1:].min(initial=np.inf))


class Solver(NamedTuple):
    """An optimiser, with the tolerance and the number of steps that suit it."""

    iterates: Callable[[Problem], Iterator[Iterate]]
    tol: float
    max_iter: int
    handles_l1: bool = False
    stores_matrix: bool = False
    guarded_tol: float | None = None  # enough if the gradient is small beside the penalty too


def choose(n_rows: int, n_parameters: int, lam: float, l1_ratio: float) -> str:
    """Name the solver that suits a problem of this size."""
    if lam > 0 and l1_ratio > 0:
        return "proximal-newton"
    return "newton" if lam == 0 or is_small(n_rows, n_parameters) else "newton-cg"


def is_small(n_rows: int, n_parameters: int) -> bool:
    """Whether forming and solving the whole Hessian is quicker than any way round it."""
    return n_parameters <= 100 and n_rows * n_parameters**2 <= 1e6


def patience(solver: str, n_rows: int, n_parameters: int) -> int | None:
    """The steps after which "auto" gives up Newton-CG for Newton's method, if it ever does.

    Slow progress means bad conditioning, and then a small gradient is weak evidence of a good
    fit. Newton's method does not mind either.
    """
    affordable = n_parameters <= 2000 and n_rows * n_parameters**2 <= 5e10
    return 15 + n_parameters // 60 if solver == "newton-cg" and affordable else None


def require_room(n_parameters: int, who: str, remedy: str) -> None:
    """Refuse to form a matrix with a row and a column for each of too many parameters."""
    if n_parameters > MAX_MATRIX_ROWS:
        raise ValueError(
            f"{who} needs a square matrix over {n_parameters:,} parameters, "
            f"and the limit is {MAX_MATRIX_ROWS:,}. {remedy}"
        )


def _stochastic(problem: Problem) -> Iterator[Iterate]:
    objective = problem.objective
    eta = 1.5 / batch_curvature(objective, BATCH_SIZE)  # descent is stable up to 2 / curvature
    rng = np.random.default_rng(check_random_state(problem.random_state).randint(2**31 - 1))
    return optimise.svrg(objective, problem.start, eta, rng, BATCH_SIZE)


def _proximal_gradient(problem: Problem) -> Iterator[Iterate]:
    eta = 1 / greatest_curvature(problem.objective)
    return optimise.proximal_gradient(problem.objective, problem.start, problem.l1, eta)


def _proximal_newton(problem: Problem) -> Iterator[Iterate]:
    for point in optimise.proximal_newton(problem.objective, problem.start, problem.l1):
        yield point
        if len(problem.l1) > MAX_MATRIX_ROWS:
            require_room(
                len(active_set(point, problem.l1)),
                "The proximal Newton solver",
                'Raise lam or l1_ratio to use fewer, or set solver="proximal-gradient".',
            )


def _newton_cg(problem: Problem) -> Iterator[Iterate]:
    objective, start = problem.objective, problem.start
    if may_separate(objective):
        # Products lose digits by only the root of the condition number. An inverse loses more,
        # but this preconditioner notices, and goes back to double precision.
        objective.use_single_precision(MAX_SINGLE_CONDITION**2)
        return HeavyRowsPreconditioner(objective, credit=SLOW_SOLVE).run(optimise.newton_cg, start)
    objective.use_single_precision()
    return with_block_inverse(optimise.newton_cg, objective, start)


def _lbfgs(problem: Problem) -> Iterator[Iterate]:
    return with_block_inverse(optimise.lbfgs, problem.objective, problem.start)


def _plain(optimiser: Callable[..., Iterator[Iterate]]) -> Callable[[Problem], Iterator[Iterate]]:
    return lambda problem: optimiser(problem.objective, problem.start)


SOLVERS = {
    "gd": Solver(_plain(optimise.secant_descent), 1e-7, 100_000),
    "newton": Solver(_plain(optimise.newton), 1e-9, 200, stores_matrix=True),
    "newton-cg": Solver(_newton_cg, 2e-8, 200, guarded_tol=5e-7),
    "bfgs": Solver(
        _plain(partial(optimise.bfgs, gamma=1 / USUAL_CURVATURE)), 1e-7, 10_000, stores_matrix=True
    ),
    "lbfgs": Solver(_lbfgs, 1e-7, 10_000),
    "sgd": Solver(_stochastic, 1e-4, 10_000),
    "proximal-newton": Solver(_proximal_newton, 1e-9, 500, handles_l1=True),
    "proximal-gradient": Solver(_proximal_gradient, 1e-6, 100_000, handles_l1=True),
}
