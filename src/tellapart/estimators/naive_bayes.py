"""The four naive Bayes models as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import Tags

from tellapart import naive_bayes
from tellapart.arrays import Array, Floats, Integers
from tellapart.checks import check_choice, check_number
from tellapart.covariance import total_variances
from tellapart.estimators.base import unfitted_on_error
from tellapart.estimators.features import stored_values, summed_parts
from tellapart.estimators.generative import (
    GenerativeClassifier,
    check_size,
    check_spread,
    class_sizes,
)
from tellapart.estimators.scoring import in_blocks, without_overflow

# Multiplying out (x − mean)² / variance loses about as many digits as this ratio has.
MAX_CANCELLATION = 1e10


class _NaiveBayes(GenerativeClassifier):
    def predict_joint_log_proba(self, X: Any) -> Floats:
        """Return log P(x, class) for each row of X and each class: (n, K)."""
        return self._scores(self._query_data(X))


class GaussianNB(_NaiveBayes):
    """Naive Bayes for measurements: QDA with diagonal covariances.

    Args:
        priors: The probability of each class. By default, its share of the weight.
        var_smoothing: The fraction of each column's own overall variance that is added to its
            variance in every class. Where a column is constant within a class, the square root
            of this fraction is added too. A column that is constant throughout is left out.

    Attributes:
        classes_: The labels, sorted.
        class_count_: The total weight of each class, (K,).
        class_prior_: The classes' probabilities, (K,).
        theta_: The means, (K, d).
        var_: The variances, smoothing included, (K, d).
        epsilon_: What was added to all of each column's variances, (d,).

    >>> GaussianNB().fit([[1, 2], [1, 3], [4, 7], [5, 9]], [0, 0, 1, 1]).predict([[1, 4]])
    array([0])
    """

    def __init__(self, *, priors: Any = None, var_smoothing: float = 1e-9) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing

    @unfitted_on_error
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Estimate the priors, and each feature's mean and variance in each class."""
        check_number("var_smoothing", self.var_smoothing, at_least=0)
        X, y, s = self._training_data(X, y, sample_weight)
        self.class_count_ = class_sizes(y, s)
        self.class_prior_ = self._set_priors("priors", self.priors, self.class_count_)
        shares = self.class_count_ / self.class_count_.sum()
        with np.errstate(over="ignore", invalid="ignore"):
            s = None if s is None else s / s.max()
            self.theta_, variances = naive_bayes.class_moments(X, y, len(shares), s)
            overall = total_variances(shares, self.theta_, shares @ variances)
        check_spread(X, overall)
        self.epsilon_ = self.var_smoothing * overall
        # A class that never varied would otherwise get a spike that outweighs real evidence.
        spike = np.sqrt(self.var_smoothing) * overall
        self.var_ = np.where(variances > 0, variances, spike) + self.epsilon_
        self._used = slice(None) if overall.all() else np.flatnonzero(overall)
        flat = (self.var_ < np.finfo(float).tiny) & (overall > 0)
        if flat.any():
            k, j = np.argwhere(flat)[0]
            raise ValueError(
                f"Column {j} has no variance in class {self.classes_.tolist()[k]!r}. "
                "Raise var_smoothing; its default is 1e-9."
            )
        gaps = np.ptp(self.theta_, axis=0)
        self._cancels = bool(np.any(gaps**2 / MAX_CANCELLATION > self.var_))
        return self

    def _log_likelihood(self, X: Array) -> Floats:
        score = (
            naive_bayes.gaussian_log_likelihood
            if self._cancels
            else naive_bayes.gaussian_log_likelihood_by_products
        )
        means, variances = self.theta_[:, self._used], self.var_[:, self._used]
        return in_blocks(lambda rows: score(rows[:, self._used], means, variances), X)


class _DiscreteNaiveBayes(_NaiveBayes):
    """Naive Bayes by counting. A subclass defines `_count` and `_look_up`."""

    _keeps_integers = True
    alpha: float
    fit_prior: bool
    class_prior: Any

    @unfitted_on_error
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Count each feature in each class, and smooth the counts into probabilities."""
        check_number("alpha", self.alpha, at_least=0, at_most=1e100)
        check_choice("fit_prior", self.fit_prior, [True, False])
        X, y, s = self._training_data(X, y, sample_weight)
        self.class_count_ = class_sizes(y, s)
        sizes = self.class_count_ if self.fit_prior else np.ones(len(self.classes_))
        self._set_priors("class_prior", self.class_prior, sizes)
        self.class_log_prior_ = self._log_priors
        counts = self._count(self._features(X), y, s)
        if self.alpha > 0:
            self._tables = [naive_bayes.log_frequencies(table, self.alpha) for table in counts]
            self._powers = None
        else:
            limits = [naive_bayes.vanishing_smoothing(table) for table in counts]
            self._tables = [log_factors for log_factors, _ in limits]
            self._powers = [powers for _, powers in limits]
        return self

    def _features(self, X: Any) -> Any:
        """Check X against the model's kind of feature, and return it in that form."""
        raise NotImplementedError

    def _count(self, X: Any, y: Integers, s: Floats | None) -> list[Floats]:
        """Return tables of counts whose last axis runs over the possible outcomes."""
        raise NotImplementedError

    def _look_up(self, X: Any, tables: list[Floats]) -> Floats:
        """Add up the entries of the tables that each row of X calls for: (n, K)."""
        raise NotImplementedError

    def _log_likelihood(self, X: Any) -> Floats:
        return self._look_up(X, self._tables)

    def _scores(self, X: Any) -> Floats:
        X = self._features(X)
        scores = super()._scores(X)
        if (powers := self._powers) is not None:
            # As alpha vanishes, only the classes with the fewest unseen events survive.
            unseen = without_overflow(lambda rows: self._look_up(rows, powers), X)
            unseen[:, np.isinf(self._log_priors)] = np.inf
            scores[~np.isclose(unseen, unseen.min(axis=1, keepdims=True), 1e-12, 0)] = -np.inf
        return scores

    def _log_probabilities(self) -> list[Floats]:
        if self._powers is None:
            return self._tables
        return [np.where(p, -np.inf, t) for t, p in zip(self._tables, self._powers, strict=True)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on scikit-learn's continuous test data
        return tags


class MultinomialNB(_DiscreteNaiveBayes):
    """Naive Bayes for counts, such as those of words. Sparse input stays sparse.

    Args:
        alpha: The count added to every feature in every class. With 0, predictions are their
            limits as alpha vanishes, which exist even for a row that no class could produce.
        fit_prior: Estimate the classes' probabilities; if False, they are equal.
        class_prior: The classes' probabilities, which overrule `fit_prior`.

    Attributes:
        classes_: The labels, sorted.
        class_count_: The total weight of each class, (K,).
        class_log_prior_: The logarithms of the classes' probabilities, (K,).
        feature_count_: The total of each feature in each class, (K, d).

    >>> MultinomialNB(alpha=0).fit([[2, 0], [1, 1]], [0, 1]).predict_proba([[0, 1]])
    array([[0., 1.]])
    """

    _accepts_sparse = True

    def __init__(
        self, *, alpha: float = 1.0, fit_prior: bool = True, class_prior: Any = None
    ) -> None:
        self.alpha = alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    @property
    def feature_log_prob_(self) -> Floats:
        """The log probability of each feature in each class, (K, d)."""
        return self._log_probabilities()[0]

    def _features(self, X: Any) -> Any:
        _refuse_negatives(X, "MultinomialNB, which needs counts")
        return X

    def _count(self, X: Any, y: Integers, s: Floats | None) -> list[Floats]:
        with np.errstate(over="ignore"):
            self.feature_count_ = naive_bayes.class_totals(X, y, len(self.classes_), s)
            if not np.isfinite(self.feature_count_.sum()):
                raise ValueError("The scale of X is too extreme: its total overflows. Rescale it.")
        return [self.feature_count_]

    def _look_up(self, X: Any, tables: list[Floats]) -> Floats:
        return naive_bayes.multinomial_log_likelihood(X, tables[0])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


class BernoulliNB(_DiscreteNaiveBayes):
    """Naive Bayes for features that are present or absent. Sparse input stays sparse.

    Args:
        alpha: The count added to both presences and absences. With 0, predictions are their
            limits as alpha vanishes.
        binarize: A feature is present if it exceeds this. With None, X must lie in [0, 1].
        fit_prior: Estimate the classes' probabilities; if False, they are equal.
        class_prior: The classes' probabilities, which overrule `fit_prior`.

    Attributes:
        classes_: The labels, sorted.
        class_count_: The total weight of each class, (K,).
        class_log_prior_: The logarithms of the classes' probabilities, (K,).
        feature_count_: The weight of the rows of each class that have each feature, (K, d).

    >>> BernoulliNB().fit([[3], [0]], ["spam", "ham"]).predict_proba([[1]]).round(2)
    array([[0.33, 0.67]])
    """

    _accepts_sparse = True

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: Any = None,
    ) -> None:
        self.alpha = alpha
        self.binarize = binarize
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    @property
    def feature_log_prob_(self) -> Floats:
        """The log probability that each feature is present in each class, (K, d)."""
        return self._log_probabilities()[0][..., 1]

    def _features(self, X: Any) -> Any:
        check_number("binarize", self.binarize, at_least=0, optional=True)
        X = summed_parts(X)
        if self.binarize is None:
            values = stored_values(X)
            if values.min(initial=0) < 0 or values.max(initial=0) > 1:
                raise ValueError("With binarize=None, X must lie in [0, 1]. Set a threshold.")
            return X
        if isinstance(X, np.ndarray):
            return self.binarize < X
        present = (X.data > self.binarize).astype(float)
        return sparse.csr_array((present, X.indices, X.indptr), shape=X.shape)

    def _count(self, X: Any, y: Integers, s: Floats | None) -> list[Floats]:
        present = self.feature_count_ = naive_bayes.class_totals(X, y, len(self.classes_), s)
        sizes = self.class_count_[:, None]
        absent = sizes - present
        if s is not None:  # sums of the same weights, in another order, differ by rounding
            absent[absent < 1e-13 * sizes] = 0
        return [np.moveaxis(np.array([absent, present]), 0, -1)]

    def _look_up(self, X: Any, tables: list[Floats]) -> Floats:
        log_theta = np.moveaxis(tables[0], -1, 0)
        if not isinstance(X, np.ndarray):
            return naive_bayes.bernoulli_log_likelihood(X, log_theta)
        return in_blocks(
            lambda rows: naive_bayes.bernoulli_log_likelihood(rows.astype(float), log_theta), X
        )


class CategoricalNB(_DiscreteNaiveBayes):
    """Naive Bayes for categories, coded 0, 1, 2 and so on, as OrdinalEncoder codes them.

    A code above all those of training is treated as a missing value. The number of classes
    times the total number of categories may be at most 2²⁷.

    Args:
        alpha: The count added to every category in every class. With 0, predictions are their
            limits as alpha vanishes.
        fit_prior: Estimate the classes' probabilities; if False, they are equal.
        class_prior: The classes' probabilities, which overrule `fit_prior`.
        min_categories: The least number of categories: one number, or one for each column.

    Attributes:
        classes_: The labels, sorted.
        class_count_: The total weight of each class, (K,).
        class_log_prior_: The logarithms of the classes' probabilities, (K,).
        n_categories_: The number of categories of each column, (d,).
        category_count_: For each column, the weight of each category in each class.

    >>> CategoricalNB().fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1]).predict([[7, 1]])
    array([1])
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: Any = None,
        min_categories: Any = None,
    ) -> None:
        self.alpha = alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.min_categories = min_categories

    @property
    def feature_log_prob_(self) -> list[Floats]:
        """For each column, the log probability of each category in each class."""
        return self._log_probabilities()

    def _features(self, X: Array) -> Integers:
        _refuse_negatives(X, "CategoricalNB, which needs category codes")
        if X.dtype.kind == "f" and (np.floor(X) != X).any():
            raise ValueError(
                "CategoricalNB needs whole numbers as category codes. Use OrdinalEncoder for "
                "categories, and KBinsDiscretizer or GaussianNB for measurements."
            )
        if not np.can_cast(X.dtype, np.int64):
            X = np.minimum(X, 2**62)
        return X.astype(np.int64, copy=False)

    def _count(self, X: Integers, y: Integers, s: Floats | None) -> list[Floats]:
        least = np.asarray(1 if self.min_categories is None else self.min_categories)
        if least.dtype.kind != "i" or least.shape not in [(), X.shape[1:]] or least.min() < 1:
            raise ValueError(
                "min_categories must be None, a positive whole number, or one for each column, "
                f"not {self.min_categories!r}."
            )
        K, largest = len(self.classes_), np.maximum(X.max(axis=0), least - 1)
        check_size(
            K * np.sum(largest + 1.0),
            f"With a category code of {largest.max():,} in column {largest.argmax()}, the tables",
            "Number the categories from 0 with OrdinalEncoder.",
        )
        self.n_categories_ = largest + 1
        self.category_count_ = naive_bayes.category_counts(X, y, K, self.n_categories_, s)
        return self.category_count_

    def _look_up(self, X: Integers, tables: list[Floats]) -> Floats:
        return naive_bayes.categorical_log_likelihood(X, tables)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.positive_only = True
        return tags


def _refuse_negatives(X: Any, model: str) -> None:
    # A negative part may belong to a positive cell, so add the parts up before refusing.
    if stored_values(X).min(initial=0) < 0 and stored_values(summed_parts(X)).min() < 0:
        raise ValueError(
            f"Negative values in data passed to {model}. For measurements, use GaussianNB."
        )
