"""Logistic regression: the default, each solver, and the L1 penalty.

scikit-learn's default stops at a looser tolerance than ours, and on unscaled data it stops
before it has converged. We time it as it comes, which favours it. On wide data, stopping early
acts as a further penalty and can raise its accuracy; converged, it makes our predictions.
"""

from sklearn import linear_model
from sklearn.multiclass import OneVsRestClassifier

from benchmarks.case import Model
from benchmarks.shapes import DENSE, LARGE, MEDIUM, SMALL, SPARSE, TINY, UNSCALED, WIDE
from tellapart import LogisticRegression

# Large units make the penalty negligible and the classes separable: the slowest kind to converge.
SQUARE = UNSCALED.but(rows=400, columns=500, classes=9)
# Here scikit-learn's default tolerance is met long before its probabilities settle.
WIDE_CLASSES = WIDE.but(rows=1_000, classes=9)
# For each of our solvers, the nearest that scikit-learn has.
COUNTERPARTS = {
    "gd": "sag",
    "sgd": "sag",
    "newton": "newton-cholesky",
    "newton-cg": "newton-cg",
    "bfgs": "lbfgs",
    "lbfgs": "lbfgs",
}
# The slow solvers pay dearly for each digit, so they stop where their probabilities are about as
# close to the exact ones as their counterpart's.
MATCHING_TOL = {"gd": 1e-5, "sgd": 1e-5, "bfgs": 1e-4}


def variant(name: str, ours: dict, theirs: dict, shapes: list) -> Model:
    return Model(
        f"LogisticRegression, {name}",
        LogisticRegression(random_state=0, **ours),
        linear_model.LogisticRegression(random_state=0, **theirs),
        shapes,
        operations=["fit"],
        default=False,
    )


CASES = [
    Model(
        "LogisticRegression",
        LogisticRegression(),
        linear_model.LogisticRegression(),
        shapes=[*DENSE, SQUARE, WIDE_CLASSES, SPARSE],
        growth=LARGE,
    ),
    *(
        variant(
            ours,
            {"solver": ours, "tol": MATCHING_TOL.get(ours)},
            {"solver": theirs},
            [TINY, UNSCALED, MEDIUM],
        )
        for ours, theirs in COUNTERPARTS.items()
    ),
    variant("theirs run on", {}, {"tol": 1e-6, "max_iter": 10_000}, [SQUARE, WIDE_CLASSES]),
    variant("no penalty", {"lam": 0}, {"C": float("inf")}, [UNSCALED, MEDIUM]),
    # liblinear takes two classes at a time, and penalises the intercept unless that is scaled up.
    Model(
        "LogisticRegression, L1",
        OneVsRestClassifier(LogisticRegression(l1_ratio=1)),
        OneVsRestClassifier(
            linear_model.LogisticRegression(
                l1_ratio=1, solver="liblinear", intercept_scaling=100, random_state=0
            )
        ),
        [SMALL, UNSCALED, WIDE, LARGE],
        operations=["fit"],
        default=False,
    ),
    variant("elastic net", {"l1_ratio": 0.5}, {"l1_ratio": 0.5, "solver": "saga"}, [TINY, MEDIUM]),
]
