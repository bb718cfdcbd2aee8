"""The synthetic data sets that the cases share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tellapart.arrays import Floats, Integers

ACCURACY_ROWS = 2000


@dataclass(frozen=True)
class Shape:
    """The size of a data set, and what its columns hold.

    `kind` is "scaled", "unscaled", "counts", "binary", "categories" or "one-hot".
    """

    rows: int
    columns: int
    classes: int
    kind: str = "scaled"
    sparse: bool = False
    seed: int = 0

    def __str__(self) -> str:
        kind = f"sparse {self.kind}" if self.sparse else self.kind
        return f"{self.rows:,} × {self.columns:,}, {self.classes} classes, {kind}"

    def but(self, **changes: Any) -> "Shape":
        return replace(self, **changes)

    def redrawn(self, seed: int) -> "Shape":
        """A shape of the same kind and about the same cost that nobody has tuned to."""
        rng = np.random.default_rng([seed, self.rows, self.columns])
        return self.but(
            rows=round(self.rows * rng.uniform(0.5, 1.3)),
            columns=max(2, round(self.columns * rng.uniform(0.5, 1.6))),
            classes=int(np.clip(self.classes + rng.integers(-2, 3), 2, 10)),
            seed=seed,
        )


def small_shapes(count: int, kinds: Sequence[str], seed: int) -> list[Shape]:
    """Random shapes of up to 2,000 rows and 40 columns, where NumPy's overhead tells most."""
    rng = np.random.default_rng(seed)
    sizes = np.exp(rng.uniform(np.log([150, 2]), np.log([2000, 40]), (count, 2))).round()
    return [
        Shape(int(n), int(d), int(rng.integers(2, 11)), kinds[i % len(kinds)], seed=seed + i)
        for i, (n, d) in enumerate(sizes)
    ]


TINY = Shape(150, 4, 3)
SMALL = Shape(600, 30, 2)
UNSCALED = Shape(2_000, 20, 2, "unscaled")
MEDIUM = Shape(10_000, 20, 5)
MANY_CLASSES = Shape(5_000, 50, 10)
WIDE = Shape(300, 2_000, 2)
LARGE = Shape(100_000, 20, 2)
SPARSE = Shape(10_000, 20_000, 4, "counts", sparse=True)
DENSE = (TINY, SMALL, UNSCALED, MEDIUM, MANY_CLASSES, WIDE, LARGE)


class Data(NamedTuple):
    """Training rows, and at least as many held-out rows."""

    X: Any
    y: Integers
    X_test: Any
    y_test: Integers


@lru_cache(maxsize=2)
def generate(shape: Shape) -> Data:
    """Draw overlapping classes of unequal sizes."""
    rng = np.random.default_rng(shape.seed)
    n = shape.rows
    shares = np.linspace(1, 2, shape.classes)
    y = rng.choice(shape.classes, n + max(n, ACCURACY_ROWS), p=shares / shares.sum())
    X = _documents(rng, y, shape) if shape.sparse else _table(rng, y, shape)
    return Data(X[:n], y[:n], X[n:], y[n:])


def _table(rng: np.random.Generator, y: Integers, shape: Shape) -> Floats | Integers:
    """Two clusters a class, in correlated columns."""
    n, d = len(y), shape.columns
    centres = rng.normal(size=(shape.classes, 1, d)) + 0.5 * rng.normal(size=(shape.classes, 2, d))
    X = rng.normal(size=(n, d)) + centres[y, rng.integers(2, size=n)] * 2 / min(d, 400) ** 0.5
    X += 0.4 * rng.normal(size=(n, 3)) @ rng.normal(size=(3, d))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    match shape.kind:
        case "scaled":
            return X
        case "unscaled":
            return (X + rng.uniform(0, 5, d)) * 10 ** rng.uniform(-2, 3, d)
        case "counts":
            return rng.poisson(np.exp(X / 2)).astype(float)
        case "binary":
            return (X > 0.5).astype(float)
        case "categories":
            return np.digitize(X, [-1, -0.3, 0.3, 1])
        case "one-hot":
            return _one_hot(X)
    raise ValueError(f"Unknown kind of data: {shape.kind!r}")


def _one_hot(X: Floats) -> Floats:
    """As many columns as X has: each 20 of them hold one number and one category's codes."""
    blocks = []
    for part in np.array_split(X, -(-X.shape[1] // 20), axis=1):
        levels = part.shape[1] - 1
        codes = np.digitize(part[:, -1], np.linspace(-2.5, 2.5, levels + 1)[1:-1])
        blocks += [part[:, :1], np.eye(levels)[codes]]
    return np.hstack(blocks)


def _documents(rng: np.random.Generator, y: Integers, shape: Shape) -> sparse.csr_array:
    """Bags of 50 words, whose frequencies follow Zipf's law and vary with the class."""
    words = np.empty((len(y), 50), dtype=np.int32)
    for k in range(shape.classes):
        rates = rng.lognormal(sigma=0.4, size=shape.columns) / (10 + np.arange(shape.columns))
        words[y == k] = rng.choice(shape.columns, words[y == k].shape, p=rates / rates.sum())
    rows = np.arange(len(y), dtype=np.int32).repeat(words.shape[1])
    X = sparse.csr_array((np.ones(words.size), (rows, words.ravel())), (len(y), shape.columns))
    return X.sign() if shape.kind == "binary" else X
