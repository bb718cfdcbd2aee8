"""Trees, forests and boosting. Both sides pay by the tree, so large shapes use fewer trees."""

from typing import Any, Self

import numpy as np
from sklearn import ensemble, tree
from sklearn.base import BaseEstimator, ClassifierMixin

import tellapart
from benchmarks.case import Model
from benchmarks.shapes import LARGE, MANY_CLASSES, MEDIUM, SMALL, TINY, UNSCALED, WIDE, Shape
from tellapart.arrays import Floats, Integers
from tellapart.trees.boosting import adaboost, boosted_scores, gradient_boost

TALL = LARGE.but(columns=8)
FEW_VALUES = Shape(2_000, 60, 10, "counts")
ONE_HOT = Shape(4_000, 100, 3, "one-hot")


class Booster(ClassifierMixin, BaseEstimator):
    """The boosting functions, with the two methods that the benchmark calls."""

    def __init__(self, method: str, rounds: int) -> None:
        self.method, self.rounds = method, rounds

    def fit(self, X: Floats, y: Integers) -> Self:
        if self.method == "adaboost":
            self.model_ = adaboost(X, 2 * y - 1, self.rounds)
        else:
            self.model_ = gradient_boost(X, y, self.rounds, lam=0)
        return self

    def predict(self, X: Floats) -> Integers:
        return np.where(boosted_scores(self.model_, X) > 0, 1, 0)


class TwoClasses(ClassifierMixin, BaseEstimator):
    """A model of the first class against the rest, since our boosting has two classes."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Floats, y: Integers) -> Self:
        self.model.fit(X, np.minimum(y, 1))
        return self

    def predict(self, X: Floats) -> Integers:
        return self.model.predict(X)


def forests(name: str, n_trees: int, shapes: list[Shape], **options: Any) -> Model:
    return Model(
        name,
        tellapart.RandomForestClassifier(n_trees, random_state=0),
        ensemble.RandomForestClassifier(n_trees, random_state=0),
        shapes=shapes,
        **options,
    )


CASES = [
    Model(
        "DecisionTreeClassifier",
        tellapart.DecisionTreeClassifier(),
        tree.DecisionTreeClassifier(random_state=0),
        shapes=[TINY, SMALL, UNSCALED, MEDIUM, MANY_CLASSES, FEW_VALUES, ONE_HOT, WIDE, TALL],
        growth=TALL,
    ),
    forests("RandomForestClassifier", 100, [TINY, SMALL, WIDE]),
    forests(
        "RandomForestClassifier, 20 trees",
        20,
        [UNSCALED, MEDIUM, MANY_CLASSES, FEW_VALUES, ONE_HOT],
    ),
    forests("RandomForestClassifier, 3 trees", 3, [TALL], growth=TALL),
    Model(
        "AdaBoost, 30 stumps",
        TwoClasses(Booster("adaboost", 30)),
        TwoClasses(ensemble.AdaBoostClassifier(n_estimators=30, random_state=0)),
        shapes=[SMALL, MEDIUM.but(classes=2)],
        operations=["fit", "predict"],
        default=False,
    ),
    Model(
        "Gradient boosting, 30 trees",
        TwoClasses(Booster("gradient", 30)),
        TwoClasses(ensemble.GradientBoostingClassifier(n_estimators=30, random_state=0)),
        shapes=[SMALL, MEDIUM.but(classes=2)],
        operations=["fit", "predict"],
        default=False,
    ),
]
