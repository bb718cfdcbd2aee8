import numpy as np
import pytest
from scipy.special import softmax

from tellapart import LogisticRegression
from tellapart.heavy_rows import Heavy, all_rows, heaviest, heavy_rows_inverse
from tellapart.inversion import inverse_factor, symmetric_inverse
from tellapart.logistic import with_ones
from tellapart.objectives import SoftmaxObjective, log_loss_objective
from tellapart.softmax import hessian_product
from tellapart.starts import from_stronger_penalty


def raw_table(n, d, K, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % K
    X = rng.normal(size=(n, d)) + 0.2 * rng.normal(size=(K, d))[y] + rng.normal(size=(n, 1))
    return X * 10 ** rng.uniform(-1, 3, d), y


def imbalance(model, X, y):
    """How far the loss and the penalty are from pulling equally, as a share of the latter."""
    Z = model.decision_function(X)
    R = softmax(Z if Z.ndim == 2 else np.column_stack([0 * Z, Z]), axis=1)
    R[np.arange(len(y)), y] = 0
    R[np.arange(len(y)), y] = -R.sum(axis=1)  # p − 1, with its digits
    pull = model.lam * model.coef_
    return np.linalg.norm((R.T @ X)[-len(pull) :] + pull) / np.linalg.norm(pull)


@pytest.mark.parametrize("m", [1, 32, 33, 150])
def test_inverting_by_halves_agrees_with_lapack(m):
    B = np.random.default_rng(m).normal(size=(3, m, 2 * m))
    A = B @ B.mT
    np.testing.assert_allclose(inverse_factor(A), np.linalg.inv(np.linalg.cholesky(A)), atol=1e-12)
    np.testing.assert_allclose(symmetric_inverse(A[0]), np.linalg.inv(A[0]), atol=1e-12)


def test_an_indefinite_matrix_is_still_inverted():
    signs = np.resize([1.0, -1.0], 100)
    np.testing.assert_array_equal(symmetric_inverse(np.diag(2 * signs)), np.diag(signs / 2))


def test_heavy_rows_invert_the_blocks_that_they_make():
    rng = np.random.default_rng(0)
    X, penalty, G = rng.normal(size=(60, 50)), rng.uniform(size=50), rng.normal(size=(3, 50))
    rows = np.array([rng.permutation(60)[:40] for _ in G])
    heavy = Heavy(rows, rng.uniform(size=rows.shape), rest=0.3)
    blocks = (X[rows].mT * heavy.curvatures[:, None]) @ X[rows] + np.diag(penalty + 0.3)
    steps = np.linalg.solve(blocks, G[..., None])[..., 0]
    found = heavy_rows_inverse(X, penalty, heavy)(G.ravel())
    np.testing.assert_allclose(found, (steps - steps.mean(axis=0)).ravel(), atol=1e-10)


def test_all_the_rows_give_the_inverse_hessian():
    rng = np.random.default_rng(0)
    J = log_loss_objective(with_ones(rng.normal(size=(20, 30))), np.arange(20) % 2, 2, lam=1.0)
    theta, g = rng.normal(size=(2, 31)) / 10
    step = heavy_rows_inverse(J.X, J.penalty, all_rows(J.curvatures(theta)[None]))(g)
    np.testing.assert_allclose(J.hessian(theta) @ step, g, atol=1e-3)


def test_the_heaviest_rows_and_the_rest_share_out_the_curvature():
    V = np.random.default_rng(0).lognormal(sigma=2, size=(3, 500))
    heavy = heaviest(V)
    np.testing.assert_array_equal(heavy.curvatures, -np.sort(-V)[:, : heavy.rows.shape[1]])
    assert heavy.curvatures.sum() + 3 * heavy.rest == pytest.approx(V.sum())
    assert 3 * heavy.rest < 0.1 * V.sum()


def test_single_precision_keeps_the_curvature_of_rows_that_are_all_but_certain():
    X, theta = with_ones(np.eye(3)), 20 * with_ones(np.eye(3)).ravel()
    exact, rough = (log_loss_objective(X, np.arange(3), 3, lam=1e-9) for _ in "ab")
    rough.use_single_precision(condition=1e10)
    assert rough.precision is np.float32
    v = np.random.default_rng(0).normal(size=12)
    product = exact.hessian_operator(theta)(v)
    np.testing.assert_allclose(rough.hessian_operator(theta)(v), product, rtol=1e-4)


def test_changing_the_penalty_equals_starting_afresh():
    X, y = raw_table(20, 4, 3)
    changed, fresh = (log_loss_objective(with_ones(X), y, 3, lam) for lam in (1.0, 50.0))
    theta = np.random.default_rng(0).normal(size=15) / 100
    changed.value_and_gradient(theta)
    changed.set_penalty(fresh.penalty)
    value, gradient = changed.value_and_gradient(theta)
    assert value == pytest.approx(fresh.value_and_gradient(theta)[0])
    np.testing.assert_allclose(gradient, fresh.value_and_gradient(theta)[1])


def test_easing_the_penalty_ends_near_the_minimum_and_leaves_the_objective_alone():
    X, y = raw_table(150, 120, 3)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    J = log_loss_objective(with_ones(X), y, 3, lam=1e-5)
    start = from_stronger_penalty(J).theta
    assert np.all(J.penalty[1:] == 1e-5)
    assert J.precision is np.float64
    model = LogisticRegression(lam=1e-5, solver="newton").fit(X, y)
    best = np.column_stack([model.intercept_, model.coef_]).ravel()
    assert J.value_and_gradient(start)[0] < 3 * J.value_and_gradient(best)[0]


@pytest.mark.parametrize("solver", ["auto", "newton-cg"])
@pytest.mark.parametrize("K", [2, 5])
@pytest.mark.parametrize(
    "flaw", ["none", "wide", "tall", "twin columns", "rival twins", "low rank"]
)
def test_raw_tables_with_few_rows_for_each_column_reach_the_minimum(flaw, K, solver):
    X, y = raw_table({"wide": 60, "tall": 450}.get(flaw, 130), 100, K)
    if flaw == "twin columns":
        X[:, 50:] = 3 * X[:, :50]
    elif flaw == "rival twins":  # they hold all the curvature, and hide the rows that matter
        X[:10] = X[11:21]
    elif flaw == "low rank":
        X = X[:, :8] @ np.random.default_rng(1).normal(size=(8, 100))
    model = LogisticRegression(solver=solver).fit(X, y)
    exact = LogisticRegression(solver="newton", tol=1e-11).fit(X, y)
    between = (X[1:] + X[:-1]) / 2
    np.testing.assert_allclose(
        model.predict_proba(between), exact.predict_proba(between), atol=1e-3
    )


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("shape", [(50, 90), (20, 25)])
@pytest.mark.parametrize("unit", [1e3, 1e7])
def test_huge_units_do_not_end_a_separated_fit_early(unit, shape, K):
    X, y = raw_table(*shape, K)
    X *= unit
    assert imbalance(LogisticRegression().fit(X, y), X, y) < 1e-3


@pytest.fixture
def products(monkeypatch):
    """The precision of every Hessian product that is taken."""
    taken, plain = [], SoftmaxObjective.hessian_operator

    def recorded(self, theta):
        times_H = plain(self, theta)
        return lambda v: taken.append(self.precision) or times_H(v)

    monkeypatch.setattr(SoftmaxObjective, "hessian_operator", recorded)
    return taken


def test_heavy_rows_save_most_of_the_products_in_single_precision(products):
    LogisticRegression().fit(*raw_table(300, 300, 4))
    assert set(products) == {np.float32}
    assert len(products) < 300


def test_rival_twins_send_the_fit_back_to_double_precision(products):
    X, y = raw_table(130, 100, 5)
    X[:10] = X[11:21]
    LogisticRegression().fit(X, y)
    assert (products[0], products[-1]) == (np.float32, np.float64)


def test_one_dominant_weight_still_converges():
    X, y = raw_table(60, 90, 3)
    weights = np.append(1e12, np.ones(59))
    model = LogisticRegression(solver="newton-cg").fit(X, y, weights)
    assert model.score(X, y) == 1


def test_a_hessian_product_of_whole_numbers_is_not_rounded():
    V, X = np.array([[1, 0], [0, 0]]), np.array([[1, -1], [1, 2]])
    assert hessian_product(V, np.full((2, 2), 0.5), X).tolist() == [[0.5, 0.25], [-0.5, -0.25]]
