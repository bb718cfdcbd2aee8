import tracemalloc
from functools import partial

import numpy as np
import pytest
from estimator_contract import EstimatorContract
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_breast_cancer, load_iris, make_blobs, make_moons
from sklearn.metrics import confusion_matrix, f1_score, make_scorer, roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity, laplacian_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from tellapart import SVC, kernels
from tellapart.multiclass import pairs
from tellapart.svm import margin, plan

UNITS = {
    "column_units": "A kernel adds up the columns, so their units matter.",
    "weight_scale": "Scaling the weights scales C.",
}


class TestRbf(EstimatorContract):
    estimator = SVC(tol=1e-10)
    grid = {"C": [0.1, 10]}
    tolerance = 1e-7
    exceptions = UNITS | {"column_origin": "gamma='scale' pools the columns' values."}


class TestRbfWithFixedGamma(TestRbf):
    estimator = SVC(gamma=0.3, tol=1e-10)
    exceptions = UNITS


class TestLinear(TestRbfWithFixedGamma):
    estimator = SVC(kernel="linear", tol=1e-10)


def test_the_default_tolerance_fails_only_the_check_that_asks_for_seven_digits():
    contract = TestRbf()
    contract.estimator = SVC()
    contract.expected_failed_checks = {
        "check_sample_weight_equivalence_on_dense_data": "TestRbf passes it with a tighter tol"
    }
    contract.test_scikit_learn_checks()


def blobs(n, classes, d=4):
    return make_blobs(n, d, centers=classes, center_box=(-1.5, 1.5), random_state=n)


def assert_optimal(model, X, y, K, C):
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    assert abs(alpha @ (2 * y - 1)) < 1e-9 * C and alpha.max() <= C
    assert margin.kkt_residuals(alpha, model.intercept_[0], 2 * y - 1, K, C).max() <= 1e-3


def assert_every_pair_optimal(model, X, y, kernel, C):
    classes = len(model.classes_)
    beta = np.zeros((classes - 1, len(y)))
    beta[:, model.support_] = model.dual_coef_
    for (k, l), b in zip(pairs(classes), model.intercept_, strict=True):
        rows = (y == k) | (y == l)
        signs = np.where(y == (k if classes > 2 else l), 1, -1)[rows]
        alpha = signs * np.where(y == k, beta[l - 1], beta[k])[rows]
        assert abs(alpha @ signs) < 1e-9 * C and 0 <= alpha.min() <= alpha.max() <= C
        assert margin.kkt_residuals(alpha, b, signs, kernel(X[rows], X[rows]), C).max() <= 1e-3


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "cosine", "sigmoid", laplacian_kernel])
def test_decision_values_match_scikit_learn(kernel, classes):
    X, y = blobs(120, classes)
    weights = np.linspace(0.5, 2, len(y))
    shared = {"C": 2, "coef0": 0.5, "tol": 1e-8, "class_weight": {0: 3}}
    shared["gamma"] = 0.01 if kernel == "sigmoid" else 0.2
    ours = SVC(kernel=kernel, **shared).fit(X, y, weights)
    theirs = svm.SVC(kernel=cosine_similarity if kernel == "cosine" else kernel, **shared)
    theirs.fit(X, y, weights)
    for shape in ("ovo", "ovr"):
        ours.decision_function_shape = theirs.decision_function_shape = shape
        # The reference keeps kernel values in single precision.
        assert_allclose(ours.decision_function(X + 0.1), theirs.decision_function(X + 0.1), 0, 1e-3)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_attributes_match_scikit_learn(kernel, classes):
    X, y = blobs(100, classes)  # no pair has w = 0, so the multipliers are unique
    parameters = {"kernel": kernel, "tol": 1e-8, "class_weight": {1: 2}}
    ours, theirs = SVC(**parameters).fit(X, y), svm.SVC(**parameters).fit(X, y)
    assert hasattr(ours, "coef_") == (kernel == "linear")
    names = ["support_", "support_vectors_", "n_support_", "dual_coef_", "intercept_"]
    for name in names + ["coef_"] * (kernel == "linear"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-3, err_msg=name)


def test_support_counts_rows_of_zero_weight():
    X, y = blobs(60, 3)
    model = SVC(class_weight={2: 0}).fit(X, y, sample_weight=np.arange(60) % 2)
    assert_array_equal(X[model.support_], model.support_vectors_)
    assert (model.support_ % 2).all() and set(y[model.support_]) == {0, 1}


@pytest.mark.parametrize("C", [1e-4, 1, 1e3])
@pytest.mark.parametrize(("n", "d"), [(40, 100), (300, 60), (1500, 2), (1300, 50)])
@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_every_route_meets_the_kkt_conditions(name, n, d, C):
    X, y = make_moons(n, noise=0.3, random_state=0)
    X = np.c_[X, np.random.default_rng(0).normal(size=(n, d - 2)) / d**0.5]
    model = SVC(kernel=name, C=C, gamma=1.0).fit(X, y)
    assert_optimal(model, X, y, getattr(kernels, name)(X, X), C)


@pytest.mark.parametrize("C", [1e-3, 1, 300])
@pytest.mark.parametrize(("n", "classes"), [(90, 5), (750, 3), (850, 5)])
@pytest.mark.parametrize("name", ["polynomial", "rbf"])
def test_every_route_for_many_classes_meets_the_kkt_conditions(name, n, classes, C):
    X, y = blobs(n, classes)
    kernel = partial(getattr(kernels, name), gamma=0.3)
    model = SVC(kernel=kernel, C=C).fit(X, y)
    assert_every_pair_optimal(model, X, y, kernel, C)


@pytest.mark.parametrize("C", [1e-3, 1, 300])
@pytest.mark.parametrize(("n", "classes"), [(160, 9), (400, 2), (500, 5), (1400, 3)])
@pytest.mark.parametrize(("d", "spread"), [(1, 0.1), (2, 0.5), (2, 30)])
def test_the_short_cuts_for_few_columns_meet_the_kkt_conditions_of_the_exact_kernel(
    d, spread, n, classes, C
):
    X, y = make_blobs(n, d, centers=classes, center_box=(-spread, spread), random_state=n)
    gamma = 1 / (d * X.var())
    model = SVC(C=C).fit(X, y)
    assert_every_pair_optimal(model, X, y, partial(rbf_kernel, gamma=gamma), C)


@pytest.mark.parametrize("gamma", [1e-3, 1e-6, 1e-9])
def test_a_nearly_constant_kernel_keeps_the_little_that_it_knows(gamma):
    """Every multiplier is then C, and the scores are far smaller than the tolerance."""
    X, y = make_blobs(300, 2, centers=[[0, 0], [1, 1]], random_state=0)
    pull = rbf_kernel(X, gamma=gamma) @ (2 * y - 1) * 0.01
    expected = pull - (pull[y == 1].max() + pull[y == 0].min()) / 2
    scores = SVC(C=0.01, gamma=gamma).fit(X, y).decision_function(X)
    assert_allclose(scores, expected, atol=1e-4 * np.ptp(expected))


def test_linear_kernel_on_unscaled_columns_with_a_large_c():
    X, y = load_breast_cancer(return_X_y=True)
    assert_optimal(SVC(kernel="linear", C=1000).fit(X, y), X, y, X @ X.T, 1000)


@pytest.mark.parametrize("classes", [2, 5])
def test_memory_is_bounded_by_cache_size(classes):
    X, y = blobs(3000, classes)  # its Gram matrix would take 69 MB
    model = SVC(cache_size=2)
    tracemalloc.start()
    scores = model.fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * 2**20
    assert np.median(np.abs(scores - SVC().fit(X, y).decision_function(X))) < 1e-3


def test_many_classes_of_very_unequal_sizes():
    X, y = blobs(600, 30)
    y[200:] = 0
    ours = SVC(tol=1e-6, decision_function_shape="ovo").fit(X, y)
    theirs = svm.SVC(tol=1e-6, decision_function_shape="ovo").fit(X, y)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-3)
    assert_array_equal(ours.predict(np.tile(X, (5, 1))), np.tile(ours.predict(X), 5))


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="at most 200"):
        SVC().fit(np.arange(201.0)[:, None], np.arange(201))


def test_an_indefinite_kernel_ends_with_finite_values():
    X, y = load_iris(return_X_y=True)
    model = SVC(kernel="sigmoid", gamma=0.01, coef0=-1).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all()


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "cosine", "sigmoid"])
@pytest.mark.parametrize("value", [0.0, 7.0])
def test_identical_rows_give_the_commoner_class(kernel, value):
    X = np.full((9, 2), value)
    assert SVC(kernel=kernel).fit(X, [0] * 3 + [1] * 6).predict(X).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_extreme_values_are_fitted(kernel):
    X = [[0], [1e100]]
    assert_array_equal(SVC(kernel=kernel).fit(X, [0, 1]).predict(X), [0, 1])


@pytest.mark.parametrize("unit", [1e-100, 1e-7, 1e100])
def test_default_gamma_ignores_a_common_unit(unit):
    X, y = blobs(60, 3)
    scores = [SVC(tol=1e-9).fit(X * u, y).decision_function(X * u) for u in (1, unit)]
    assert_allclose(*scores, atol=1e-7)


@pytest.mark.parametrize(
    ("kernel", "unit"),
    [("rbf", 1e200), ("rbf", 1e-200), ("linear", 1e200), ("linear", 1e9), ("linear", 1e60)],
)
def test_a_scale_beyond_double_precision_is_refused(kernel, unit):
    X, y = blobs(60, 2, d=2)
    with pytest.raises(ValueError, match="scale.*StandardScaler"):
        SVC(kernel=kernel).fit(X * unit, y)


def test_a_price_that_rounds_to_zero_is_refused():
    with pytest.raises(ValueError, match="Raise C"):
        SVC(C=1e-300, class_weight={0: 1e-100}).fit(*blobs(20, 2))


def test_far_queries_get_the_intercept_or_a_refusal():
    X, y = blobs(60, 2)
    far, model = np.full((1, 4), 1e308), SVC().fit(X, y)
    assert_allclose(model.decision_function(far), model.intercept_)
    with pytest.raises(ValueError, match="scale"):
        SVC(kernel="poly").fit(X, y).predict(far)


@pytest.mark.parametrize(
    "bad",
    [
        {"C": 0},
        {"kernel": "precomputed"},
        {"kernel": lambda A, B: A},
        {"gamma": -1},
        {"gamma": "wide"},
        {"degree": 1.5},
        {"coef0": np.nan},
        {"tol": 0},
        {"cache_size": 0},
        {"decision_function_shape": "all"},
    ],
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        SVC(**bad).fit(*blobs(20, 2))


def test_heart_scale(data_dir, expected):
    table = np.loadtxt(data_dir / "heart_scale.csv", delimiter=",", skiprows=1)
    X, y, want = table[:, 1:], table[:, 0], expected["heart_scale_svm_rbf"]
    model = SVC(gamma="auto", tol=1e-6).fit(X, y)
    alpha, rows = np.abs(model.dual_coef_[0]), model.support_
    dual = margin.dual(alpha, y[rows], kernels.rbf(X[rows], X[rows], 1 / 13))
    assert -dual == pytest.approx(want["dual_objective"], abs=1e-6)
    assert -model.intercept_[0] == pytest.approx(want["rho"], abs=1e-5)
    assert (alpha > 1e-6).sum() == want["support_vectors"]
    assert (alpha > 1 - 1e-6).sum() == want["bounded_support_vectors"]
    assert (model.predict(X) == y).sum() == want["correct"]
    assert_allclose(model.decision_function(X[:5]), want["decision_first_5"], 0, 1e-5)


def test_iris_training_rows(expected):
    X, y = load_iris(return_X_y=True)
    right = SVC(gamma="auto").fit(scale(X), y).predict(scale(X)) == y
    assert right.sum() == expected["iris_training_correct"]["svc"]


def assert_search_finds(want, X, y, scoring):
    powers = [10.0**p for p in range(-4, 4)]
    grid = [
        {"svc__kernel": ["linear"], "svc__C": powers},
        {"svc__kernel": ["rbf"], "svc__C": powers, "svc__gamma": powers},
    ]
    pipeline = make_pipeline(StandardScaler(), SVC())
    search = GridSearchCV(
        pipeline, grid, scoring=scoring, cv=StratifiedKFold(10), error_score="raise"
    ).fit(X, y)
    assert search.best_score_ == pytest.approx(want["best_score"], abs=1e-9)
    best = {name.removeprefix("svc__"): value for name, value in search.best_params_.items()}
    assert best in want["all_with_best_score"]
    return search


def cancer_split():
    X, benign = load_breast_cancer(return_X_y=True)
    return train_test_split(X, 1 - benign, test_size=0.2, stratify=1 - benign, random_state=1)


def assert_test_scores(want, model, X, y):
    assert confusion_matrix(y, model.predict(X)).tolist() == want["test_confusion"]
    assert roc_auc_score(y, model.decision_function(X)) == pytest.approx(want["test_auc"], abs=1e-9)


def test_iris_grid(expected):
    assert_search_finds(expected["iris_svm_grid"], *load_iris(return_X_y=True), "accuracy")


def test_breast_cancer_defaults(expected):
    X, X_test, y, y_test = cancer_split()
    model = make_pipeline(StandardScaler(), SVC()).fit(X, y)
    assert_test_scores(expected["wdbc_svc_default"], model, X_test, y_test)


def test_breast_cancer_grid(expected):
    X, X_test, y, y_test = cancer_split()
    search = assert_search_finds(
        expected["wdbc_svm_grid"], X, y, make_scorer(f1_score, pos_label=0)
    )
    assert_test_scores(expected["wdbc_svm_grid"], search, X_test, y_test)


@pytest.mark.parametrize("weight", [1e-10, 1e-30, 1e-50, 1e-300])
def test_a_class_of_negligible_weight_loses_each_contest_by_the_margin(weight):
    X, y = blobs(90, 3)
    model = SVC(class_weight={0: weight}, decision_function_shape="ovo").fit(X, y)
    assert_allclose(model.decision_function(X)[:, :2], -1, atol=1e-3)


@pytest.mark.parametrize("spread", [1.0, 30.0], ids=["overlapping", "apart"])
def test_many_small_classes_share_tiles_of_a_gram_matrix_that_does_not_fit(spread, monkeypatch):
    rng, calls, plain = np.random.default_rng(0), [], plan._by_tiles
    monkeypatch.setattr(plan, "_by_tiles", lambda *a: calls.append(1) or plain(*a))
    y = np.arange(30).repeat(rng.integers(2, 40, 30))
    X = rng.normal(size=(len(y), 6)) + spread * rng.normal(size=(30, 6))[y]
    model = SVC(gamma=0.1, cache_size=4).fit(X, y)
    assert calls
    assert_every_pair_optimal(model, X, y, partial(kernels.rbf, gamma=0.1), 1.0)
