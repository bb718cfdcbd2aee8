"""The shared base class, through the smallest estimator that uses all of it."""

import numpy as np
import pytest
from estimator_contract import EstimatorContract
from scipy import sparse
from scipy.special import log_softmax
from sklearn.base import clone

import tellapart
from tellapart.estimators.base import ProbabilisticClassifier, unfitted_on_error


class NearestMean(ProbabilisticClassifier):
    _accepts_sparse = True

    def __init__(self, class_weight=None):
        self.class_weight = class_weight

    @unfitted_on_error
    def fit(self, X, y, sample_weight=None):
        X, y, weights = self._training_data(X, y, sample_weight)
        members = np.eye(len(self.classes_))[y].T * (1 if weights is None else weights)
        self.totals_ = members.sum(axis=1)
        self.means_ = members @ X / self.totals_[:, None]
        return self

    def _scores(self, X):
        X = np.clip(X.toarray() if sparse.issparse(X) else X, -1e100, 1e100)
        return np.log(self.totals_) - ((X[:, None] - self.means_) ** 2).sum(axis=2)


class GivenScores(ProbabilisticClassifier):
    classes_ = np.array(["a", "b"])

    def _scores(self, X):
        return X

    def _query_data(self, X):
        return np.array(X)


class TestNearestMean(EstimatorContract):
    estimator = NearestMean()
    grid = {"class_weight": [None, "balanced"]}
    exceptions = {"column_units": "distance mixes the columns"}
    expected_failed_checks = {"check_class_weight_classifiers": "distance outweighs the prior"}


def test_the_contract_catches_a_broken_invariance():
    with pytest.raises(AssertionError):
        EstimatorContract.test_invariant_to_column_units(TestNearestMean())


def test_one_score_is_the_lead_of_the_second_class():
    lead = np.array([-800.0, -1.0, 0.0, 2.0, 800.0])
    both = np.c_[np.zeros(5), lead]
    for scores in lead, both:
        assert GivenScores().predict(scores).tolist() == list("aaabb")
        np.testing.assert_allclose(GivenScores().predict_log_proba(scores), log_softmax(both, 1))
    assert GivenScores().predict_proba([np.inf, -np.inf]).tolist() == [[0, 1], [1, 0]]


def test_a_class_without_weight_is_dropped():
    model = NearestMean().fit([[0], [1], [2]], list("abc"), sample_weight=[1, 0, 1])
    assert model.classes_.tolist() == ["a", "c"]


@pytest.mark.parametrize(
    ("model", "top"),
    [
        (tellapart.LogisticRegression(), 5),
        (tellapart.LogisticRegression(l1_ratio=0.5), 5),
        (tellapart.MultinomialNB(), 5),
        (tellapart.MultinomialNB(alpha=0), 5),
        (tellapart.BernoulliNB(binarize=2), 5),
        (tellapart.BernoulliNB(binarize=None), 1),
    ],
    ids=str,
)
@pytest.mark.parametrize("in_parts", [False, True])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64])
def test_unsorted_and_split_sparse_cells_count_as_dense_and_are_left_alone(
    model, top, in_parts, dtype
):
    rng = np.random.default_rng(0)
    columns = np.array([rng.permutation(200)[:4] for _ in range(90)])
    values, y = rng.integers(1, top + 1, size=columns.shape), np.arange(90) % 3
    if in_parts:
        columns, values = np.tile(columns, 2), np.hstack([values + 3, 0 * values - 3])
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    X = sparse.csr_array((values.ravel().astype(dtype), columns.ravel().copy(), starts), (90, 200))
    dense, weights = X.toarray(), np.arange(90) % 5
    for w in None, weights:
        found = clone(model).fit(X, y, w).predict_proba(X)
        expected = clone(model).fit(dense, y, w).predict_proba(dense)
        np.testing.assert_allclose(found, expected, atol=1e-5)
    assert (X.indices.tolist(), X.data.tolist()) == ([*columns.flat], [*values.flat])


def test_a_true_cell_stored_twice_is_still_true():
    X = sparse.csr_matrix(([True] * 3, [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    assert tellapart.MultinomialNB().fit(X, [0, 1]).feature_count_.tolist() == [[1, 0], [0, 1]]
    assert X.nnz == 3
