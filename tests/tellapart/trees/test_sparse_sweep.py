import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from tellapart.trees import histograms, levelwise, marks
from tellapart.trees.forest import grow_forest
from tellapart.trees.growing import grow_tree
from tellapart.trees.histograms import rank_features

seeds = st.integers(0, 2**32 - 1)


def sparse_table(seed, n, d, K):
    """Columns from empty to full, of flags, counts or measurements, and some repeated rows."""
    rng = np.random.default_rng(seed)
    X = np.ceil(rng.uniform(size=(n, d)) * rng.choice([1, 3, 1e6], d))
    X *= rng.uniform(size=(n, d)) < rng.choice([0, 0.03, 0.2, 1], d, p=[0.1, 0.6, 0.25, 0.05])
    return (X - 2)[rng.integers(n, size=n)], rng.integers(K, size=n)


def grown_by_entries(always, grow, block=levelwise.BLOCK):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(histograms, "SPARSE", 2)
        patch.setattr(levelwise, "_entries_pay", lambda *_: always)
        patch.setattr(levelwise, "BLOCK", block)
        return grow()


def assert_same_splits(actual, desired):
    for name in ["feature", "threshold", "left"]:
        assert_array_equal(getattr(actual, name), getattr(desired, name))


@pytest.mark.parametrize("d", [1, 63, 64, 65, 200])
def test_marks_find_what_a_search_finds(d, monkeypatch):
    monkeypatch.setattr(marks, "BLOCK_WORDS", 16)
    rng = np.random.default_rng(d)
    is_entry, row, node = rng.uniform(size=(30, d)) < 0.4, *rng.integers([[30], [5]], size=(2, 50))
    features = np.array([rng.permutation(d)[: 1 + d // 2] for _ in range(5)]).T
    found = marks.find_entries(marks.mark(is_entry), row, node, features)
    expected = [(i, j) for i in range(50) for j in features[:, node[i]] if is_entry[row[i], j]]
    assert sorted(zip(*found, strict=True)) == sorted(expected)


@settings(max_examples=60)
@given(
    seeds, st.sampled_from([1, 5, 70]), st.sampled_from([2, 3, 300]), st.sampled_from([8, 2**17])
)
def test_sweeping_the_entries_gives_the_plain_tree(seed, d, K, block):
    X, y = sparse_table(seed, 40, d, K)
    fast = grown_by_entries(True, lambda: levelwise.grow_tree_by_levels(rank_features(X), y), block)
    assert_same_splits(fast, grow_tree(X, y))


@settings(max_examples=25)
@given(seeds, st.sampled_from([1, 8, 70]))
def test_sweeping_the_entries_gives_the_same_forest(seed, max_features):
    X, y = sparse_table(seed, 60, 70, 3)

    def grow():
        return grow_forest(X, y, 4, max_features, np.random.default_rng(seed)).nodes

    assert_same_splits(grown_by_entries(True, grow), grown_by_entries(False, grow))


def test_one_hot_columns_are_swept_by_their_entries(monkeypatch):
    rng, calls, plain = np.random.default_rng(0), [], levelwise.sweep_entries
    monkeypatch.setattr(
        levelwise, "sweep_entries", lambda *a, **k: calls.append(1) or plain(*a, **k)
    )
    X, y = np.eye(50)[rng.integers(50, size=400)], rng.integers(2, size=400)
    assert_same_splits(levelwise.grow_tree_by_levels(rank_features(X), y), grow_tree(X, y))
    assert calls


def test_thousands_of_tied_cuts_need_little_memory():
    rng = np.random.default_rng(0)
    X = (rng.uniform(size=(40, 5000)) < 0.02).astype(float)
    tracemalloc.start()
    grow_forest(X, np.arange(40) % 20, 4, 5000, rng)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
