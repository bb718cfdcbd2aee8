"""Many small problems side by side, so that they share each call to NumPy.

Their arrays have shape (problems, 2c): a run of c consecutive rows for each of the two classes.
Rows that are there only as padding have a label and a price C of zero.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from tellapart.arrays import Array, Floats, Integers
from tellapart.svm.radial import LazyRows


def stack_problems(counts: Integers, pair: Integers) -> tuple[Integers, Floats, Integers]:
    """Lay out each `pair` (problems, 2), for rows sorted into classes of sizes `counts`.

    Returns:
        The rows of each problem, their labels, and the rank of each row's opponent among
        the other classes.

    >>> members, y, _ = stack_problems(np.array([1, 2]), np.array([[0, 1]]))
    >>> members, y.astype(int)
    (array([[0, 1, 1, 2]]), array([[-1,  0,  1,  1]]))
    """
    sizes, ends = counts[pair, None], counts.cumsum()[pair, None]
    c = sizes.max()
    members = np.maximum(ends - c, 0) + np.arange(c)
    y = ((ends - sizes <= members) & (members < ends)) * np.array([[-1.0], [1.0]])
    entry = (pair[:, ::-1] - np.array([1, 0])).repeat(c, axis=1)
    return members.reshape(entry.shape), y.reshape(entry.shape), entry


class Gram:
    """The Gram matrix K (n, n) of all the rows, from which each problem reads its own.

    Lazy rows are stored in the order of their first use, so read those only by `starts` or `read`.
    """

    def __init__(self, K: Floats | LazyRows, c: int) -> None:
        self.lazy = K if isinstance(K, LazyRows) else None
        self.K = K.store if isinstance(K, LazyRows) else K
        self.diagonal = np.ones(len(self.K)) if self.lazy else self.K.diagonal()
        # Copying runs of c entries is several times quicker than picking them one by one.
        flat = self.K.reshape(-1)
        self.c, self.runs = c, as_strided(flat, (len(flat) - c + 1, c), 2 * flat.strides)

    def starts(self, rows: Integers) -> Integers:
        """Where each of these rows begins in the flattened K."""
        return len(self.K) * (self.lazy.slots(rows) if self.lazy else rows)

    def read(self, rows: Integers, members: Integers) -> Floats:
        """`K[rows[p]][:, members[p]]` for each problem p: shape (problems, rows, 2c).

        >>> Gram(np.arange(9).reshape(3, 3), c=1).read(np.array([[1]]), np.array([[0, 2]]))
        array([[[3, 5]]])
        """
        runs = self.runs[self.starts(rows)[..., None] + members[:, None, :: self.c]]
        return runs.reshape(*rows.shape, members.shape[1])

    def rough_copies(self, rows: Integers, y: Floats) -> Array:
        """Each problem's own Gram matrix, in single precision.

        Here the padding comes last: y is negative for one run of `rows`, positive for
        the next, and then 0.
        """
        copies = np.zeros((*y.shape, y.shape[1]), np.float32)
        middle, end = (y < 0).sum(axis=1), (y != 0).sum(axis=1)
        runs = np.array([middle, end, rows[:, 0], rows[np.arange(len(y)), middle]]).T.tolist()
        for copy, (a, n, first, second) in zip(copies, runs, strict=True):
            k, l = slice(first, first + a), slice(second, second + n - a)
            copy[:a, :a], copy[:a, a:n] = self.K[k, k], self.K[k, l]
            copy[a:n, :a], copy[a:n, a:n] = self.K[l, k], self.K[l, l]
        return copies
