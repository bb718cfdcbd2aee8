"""Logistic regression as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from tellapart import design
from tellapart.arrays import Floats, Integers
from tellapart.checks import check_choice, check_number
from tellapart.estimators.base import ProbabilisticClassifier, unfitted_on_error
from tellapart.estimators.logistic_solvers import (
    SOLVERS,
    Problem,
    choose,
    is_small,
    patience,
    require_room,
)
from tellapart.estimators.scoring import without_overflow
from tellapart.objectives import log_loss_objective
from tellapart.optimise import ConvergenceError, Iterate, minimise
from tellapart.separation import is_separated, newton_until_overlap
from tellapart.softmax import one_hot, scores
from tellapart.starts import Start, head_start, rough_minimum
from tellapart.stopping import strict, strictness

# A typical value of p (1 − p) at the end of a fit in which the penalty matters.
TYPICAL_CURVATURE = 0.005


class LogisticRegression(ProbabilisticClassifier):
    """Logistic regression for two classes, and softmax regression for more.

    Minimises the summed log-loss plus λ (ρ ‖w‖₁ + ½ (1 − ρ) ‖w‖²). The intercept is never
    penalised. The solver works in standardised units and the result is converted back, so it
    converges on unscaled data; the penalty applies to the weights in your units. X may be sparse.

    Args:
        lam: The strength λ of the penalty; scikit-learn's `C` is 1 / λ. With `lam=0`, separated
            classes raise a `ValueError`, since no estimate exists, and there may be at most
            5,000 parameters.
        l1_ratio: The share ρ of the penalty that is L1.
        solver: `"auto"` takes `"proximal-newton"` if the penalty has an L1 part, `"newton"` if
            the problem is small or unpenalised, and otherwise `"newton-cg"`, from which Newton's
            method takes over if progress is slow. The others are `"bfgs"`, `"lbfgs"`,
            `"gd"` (descent that learns its step size), `"sgd"`
            (mini-batches with variance reduction) and `"proximal-gradient"`. Only the proximal
            solvers take an L1 part. `"newton"` and `"bfgs"` refuse more than 5,000 parameters,
            and `"proximal-newton"` more than 5,000 that are in use.
        tol: Stop when no entry of the gradient, in standardised units, exceeds `tol` times the
            objective. By default 1e-9 for `"newton"` and `"proximal-newton"`, 2e-8 for
            `"newton-cg"`, 1e-6 for `"proximal-gradient"`, 1e-4 for `"sgd"` and 1e-7 for the rest.
            A weak penalty on nearly separated classes leaves a valley too flat for this rule. So
            by default `"auto"` asks for 5e-7 or less, and also for a gradient that is small
            beside the penalty, as far as rounding allows.
        max_iter: The most steps to take (epochs, for `"sgd"`); by default from 200 for
            Newton's method to 100,000 for gradient descent. A fit that stops short of `tol`
            gives a `ConvergenceWarning`. `"auto"` may first find a head start, in up to 45 cheaper
            steps that count in `n_iter_` but not towards this limit.
        class_weight: A weight for each class as a dictionary, or `"balanced"`.
        random_state: Seeds the order of the rows for `"sgd"`.

    Attributes:
        classes_: The K labels, sorted.
        coef_: The weights: (1, d) for two classes, where they favour the second; else (K, d).
        intercept_: The intercepts: (1,) or (K,). With more than two classes they sum to zero,
            and so does each column of `coef_` unless the penalty has an L1 part.
        n_iter_: The number of steps taken: (1,).
        solver_: The name of the solver that ran.

    >>> model = LogisticRegression().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.predict_proba([[2.5], [4]]).round(2)
    array([[0.5 , 0.5 ],
           [0.19, 0.81]])
    """

    _accepts_sparse = True

    def __init__(
        self,
        lam: float = 1.0,
        l1_ratio: float = 0.0,
        *,
        solver: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: np.random.RandomState | int | None = None,
    ) -> None:
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.class_weight = class_weight
        self.random_state = random_state

    @unfitted_on_error
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to the rows of X. A row of weight 2 counts as that row given twice."""
        self._check_parameters()
        X, y, s = self._training_data(X, y, sample_weight)
        (n, d), K = X.shape, len(self.classes_)
        self.solver_ = self._choose_solver(n, (d + 1) * (1 if K == 2 else K))

        # Divide the objective by the total weight, so that it is a mean.
        s = np.ones(n) if s is None else s
        heaviest = s.max()
        if self.lam / design.LARGEST_VALUE > heaviest:
            raise ValueError("lam is too large for the scale of the rows' weights. Lower it.")
        total = np.sum(s / heaviest)
        s, lam = s / heaviest / total, self.lam / heaviest / total

        # A column that is small beside the penalty is measured by the penalty instead.
        A, origin, unit = self._design(X, least=np.sqrt(lam / TYPICAL_CURVATURE))
        if self.lam == 0:
            Theta, n_iter = self._fit_unpenalised(A, y, s)
        else:
            Theta, n_iter = self._fit_penalised(A, y, s, lam, unit)

        W, b = design.in_original_units(Theta, origin, unit)
        if K > 2:  # only differences between classes matter, so report the centred choice
            b -= b.mean()
            W -= 0.0 if self._has_l1 else W.mean(axis=0)
        self.coef_, self.intercept_, self.n_iter_ = W, b, np.array([n_iter])
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return the scores: (n,) log-odds of the second of two classes, or else (n, K)."""
        return self._scores(self._query_data(X))

    def _scores(self, X: Any) -> Floats:
        Z = without_overflow(lambda rows: scores(self.coef_, rows) + self.intercept_, X)
        return Z[:, 0] if Z.shape[1] == 1 else Z

    @property
    def _has_l1(self) -> bool:
        return self.lam > 0 and self.l1_ratio > 0

    def _check_parameters(self) -> None:
        check_number("lam", self.lam, at_least=0)
        check_number("l1_ratio", self.l1_ratio, at_least=0, at_most=1)
        check_number("tol", self.tol, above=0, optional=True)
        check_number("max_iter", self.max_iter, at_least=1, integer=True, optional=True)
        check_choice("solver", self.solver, ["auto", *SOLVERS])
        if self._has_l1 and self.solver != "auto" and not SOLVERS[self.solver].handles_l1:
            raise ValueError(
                f"solver={self.solver!r} needs a smooth objective, but l1_ratio > 0 gives it "
                'corners. Use solver="auto", or set l1_ratio=0.'
            )

    def _choose_solver(self, n_rows: int, n_parameters: int) -> str:
        if self.lam == 0:
            require_room(n_parameters, "The test for separation at lam=0", "Set lam above 0.")
        if self.solver == "auto":
            return choose(n_rows, n_parameters, self.lam, self.l1_ratio)
        if SOLVERS[self.solver].stores_matrix:
            require_room(n_parameters, f"solver={self.solver!r}", 'Use solver="auto".')
        return self.solver

    def _design(self, X: Any, least: float) -> tuple[Any, Floats, Floats]:
        if not sparse.issparse(X):
            return design.standard_design(X, least)
        n, d = X.shape
        if self.lam == 0 or n * d <= max(4 * X.nnz, 10_000):
            return design.standard_design(X.toarray(), least)
        ones = sparse.csr_array(np.ones((n, 1)))
        A = sparse.hstack([ones, X], format="csr")
        A.sum_duplicates()
        return design.sparse_design(A, least)

    def _fit_penalised(
        self, A: Any, y: Integers, s: Floats, lam: float, unit: Floats
    ) -> tuple[Floats, int]:
        l2 = lam * (1 - self.l1_ratio) / unit / unit
        K = len(self.classes_)
        objective = log_loss_objective(A, y, K, l2, s)
        start = Start(np.zeros(objective.size), 0)
        if self.solver == "auto" and not self._has_l1:
            start = head_start(objective, y, K)
        l1 = np.zeros(objective.size).reshape(-1, A.shape[1])
        l1[:, 1:] = lam * self.l1_ratio / unit
        problem = Problem(objective, start.theta, l1.ravel(), self.random_state)
        theta, n_iter = self._minimise(problem)
        return theta.reshape(l1.shape), start.n_iter + n_iter

    def _fit_unpenalised(self, A: Floats, y: Integers, s: Floats) -> tuple[Floats, int]:
        T, K = design.independent_directions(A), len(self.classes_)
        objective = log_loss_objective(A @ T, y, K, 0.0, s)
        zero = np.zeros(objective.size)
        near = Start(zero, 0) if is_small(len(y), objective.size) else rough_minimum(objective)
        path = newton_until_overlap(objective, one_hot(y, K), near.theta)
        if not path and s.min() < s.max() and not is_separated(A[:, 1:], y):
            raise ValueError(
                "The weights are so unequal that the rows where the classes overlap are lost in "
                "rounding. Make the weights more alike, or set lam above 0."
            )
        if not path:
            raise ValueError(
                "No maximum-likelihood estimate exists, because of separation: a linear boundary "
                "splits some classes with no row on its wrong side, so the weights would grow "
                "without limit. Add a penalty by setting lam above 0. (Rounding can mimic "
                "separation if one value is some 1e15 times the rest: drop such a row.)"
            )
        start = Start(zero, 0)
        if self.solver_ == "newton":
            start = Start(path[-1].theta, near.n_iter + len(path) - 1)
        theta, n_iter = self._minimise(Problem(objective, start.theta, zero, self.random_state))
        return theta.reshape(-1, T.shape[1]) @ T.T, start.n_iter + n_iter

    def _minimise(self, problem: Problem) -> tuple[Floats, int]:
        """Return the minimiser and the number of steps, or the last point with a warning."""
        solver, objective = SOLVERS[self.solver_], problem.objective
        trial = None
        if self.solver == "auto" and self.max_iter is None:
            trial = patience(self.solver_, objective.n_rows, objective.size)
        max_iter = trial or self.max_iter or solver.max_iter
        tol, penalty = self.tol or solver.tol, np.inf
        if self.solver == "auto" and self.tol is None and self.lam > 0:
            tol, penalty = solver.guarded_tol or tol, problem.weakest_penalty
        try:
            steps = strict(solver.iterates(problem), tol, penalty)
            theta, _, _, n_iter = minimise(steps, tol, max_iter)
        except ConvergenceError as error:
            theta, value, gradient, n_iter = error.solution
            if trial:
                self.solver_ = "newton"
                theta, more = self._minimise(problem._replace(start=theta))
                return theta, n_iter + more
            error.size /= strictness(Iterate(theta, value, gradient), tol, penalty)
            if not error.size <= tol:  # if only the stricter rule failed, the fit is still good
                warnings.warn(self._explain(error), ConvergenceWarning, stacklevel=5)
        return theta, n_iter

    def _explain(self, error: ConvergenceError) -> str:
        if error.stalled:
            remedy = "Rounding stops it going further: raise tol or lam, or look for outliers."
        elif self.solver == "auto":
            remedy = "Raise max_iter or lam."
        else:
            remedy = 'Raise max_iter or lam, or use solver="auto".'
        return (
            f"The {self.solver_} solver did not converge in {error.solution.n_iter} steps: "
            f"the gradient's size is {error.size:.1e}, above tol={error.tol:g}. {remedy}"
        )
