"""How much alike some rows of a table are."""

import numpy as np

from ..checks import Floats, Ints
from .columns import Column

Pairs = tuple[Ints, Ints]  # the first row of each pair, and the second


def standardised(columns: list[Column], rows: Ints) -> Floats:
    """These rows of these columns, each with mean 0 and variance 1. A missing value becomes 0."""
    table = np.column_stack([each.values[rows] for each in columns])
    known = np.isfinite(table)
    table[~known] = 0
    table /= np.maximum(np.abs(table).max(axis=0), 1e-300)  # so that no square overflows
    table -= table.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    table[~known] = 0
    return table / np.maximum(table.std(axis=0), 1e-15)


def nearest_neighbours(columns: list[Column], rows: Ints) -> tuple[Ints, Ints]:
    """Each of these rows, and the nearest other one among them. Ties are broken at random."""
    rows = np.random.default_rng(0).permutation(rows)
    points = standardised(columns, rows).astype(np.float32)
    distances = (-2 * points) @ points.T  # Less a term that is constant along each row.
    distances += np.sum(points**2, axis=1)
    np.fill_diagonal(distances, np.inf)
    return rows, rows[distances.argmin(axis=1)]


def some_of(count: int, most: int) -> Ints:
    """At most so many of the numbers below `count`, at random and in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def closeness(columns: list[Column], related: Pairs, unrelated: Pairs) -> Floats:
    """For each column: the average distance in related pairs, over that in unrelated ones."""
    if not columns:
        return np.empty(0)
    parts = [*related, *unrelated]
    points = standardised(columns, np.concatenate(parts))
    a, b, c, d = np.split(points, np.cumsum([len(part) for part in parts[:-1]]))
    near = np.abs(a - b).mean(axis=0)
    far = np.abs(c - d).mean(axis=0)
    return np.divide(near, far, out=np.ones(len(columns)), where=far > 0)


def is_clearly_less(small: Floats, large: Floats, ratio: float, errors: float = 4.5) -> bool:
    """Whether the first average is below `ratio` times the second, by so many standard errors."""
    spread = np.concatenate([small, large]).std()
    standard_error = spread * np.sqrt(1 / len(small) + 1 / len(large))
    significant = large.mean() - small.mean() > errors * standard_error
    return bool(significant and small.mean() < ratio * large.mean())
