"""A bit for each *entry* of a table: each value that is above the smallest in its column.

With 64 bits to a word, one `&` tells which of 64 features have an entry in a row.
"""

import numpy as np

from tellapart.arrays import Array, Integers

BLOCK_WORDS = 2**16  # so many stay in the cache


def mark(is_entry: Array) -> Array:
    """Pack the truth values (n, d) into words (n, ⌈d / 64⌉)."""
    n, d = is_entry.shape
    packed = np.zeros((n, -(-d // 64) * 8), np.uint8)
    packed[:, : -(-d // 8)] = np.packbits(is_entry, axis=1)
    return packed.view(np.uint64)


def find_entries(
    marks: Array, row: Integers, node: Integers, features: Integers
) -> tuple[Integers, Integers]:
    """Find the entries of some rows, among the distinct `features` (m, nodes) of each one's node.

    Features of shape (m, 1) serve every node.

    Returns:
        Each entry's place in `row`, and its feature.

    >>> marks = mark(np.array([[True, True, False], [False, True, True]]))
    >>> find_entries(marks, np.array([1, 0]), np.array([0, 1]), np.array([[0, 0], [2, 1]]))
    (array([0, 1, 1]), array([2, 0, 1]))
    """
    n_words = marks.shape[1]
    wanted = np.zeros((features.shape[1], n_words), np.uint64)
    byte = 8 * n_words * np.arange(len(wanted)) + (features >> 3)
    bit = (128 >> (features & 7)).astype(np.uint8)
    np.add.at(wanted.view(np.uint8).ravel(), byte.ravel(), bit.ravel())

    places, found, step = [], [], max(1, BLOCK_WORDS // n_words)
    for top in range(0, len(row), step):
        hits = marks.take(row[top : top + step], axis=0)
        hits &= wanted.take(node[top : top + step], axis=0, mode="clip")
        (words,) = (hits.ravel() != 0).nonzero()
        (bits,) = np.unpackbits(hits.take(words).view(np.uint8)).view(bool).nonzero()
        words = words[bits >> 6]
        place = words // n_words
        places.append(top + place)
        found.append(64 * (words - place * n_words) + (bits & 63))
    return np.concatenate(places), np.concatenate(found)
