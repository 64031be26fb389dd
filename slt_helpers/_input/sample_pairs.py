"""What stability.py needs at the edges: two samples that fit together, and a user's loss."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._solvers.gradient_steps import require_function
from . import checks
from .checks import Floats


def read(
    X: ArrayLike, y: ArrayLike, X_new: ArrayLike, y_new: ArrayLike, points: int | None
) -> tuple[Floats, NDArray[Any], Floats, NDArray[Any], int]:
    """Both samples, with responses of one type so that none is cut short, and how many to swap."""
    checks.same_order(X=X, y=y)
    checks.same_order(X_new=X_new, y_new=y_new)
    checks.same_columns("X_new", X_new, "X", getattr(X, "columns", []))
    old = checks.points(X)
    new = checks.inputs(X_new, old.shape[1], "X_new")
    for name, table, responses in ("", old, y), ("_new", new, y_new):
        if np.shape(responses) != (len(table),):
            raise ValueError(
                f"X{name} has {len(table)} rows but y{name} has shape {np.shape(responses)}: "
                "there must be one response for each row"
            )
    count = len(old) if points is None else checks.whole("points", points, 1, len(old))
    if len(new) < count:
        raise ValueError(
            f"X_new has {len(new)} rows, too few to replace {count} points: "
            "give more rows, or a smaller number of points"
        )
    both = np.concatenate([np.asarray(y), np.asarray(y_new)])
    return old, both[: len(old)], new, both[len(old) :], count


def pointwise(loss: Callable[[Any, Any], ArrayLike]) -> Callable[[Any, Floats, Any], Floats]:
    """The function that gives a fitted model's loss at each point of a sample."""
    require_function("loss", loss, "y and the predictions")

    def losses(model: Any, X: Floats, y: NDArray[Any]) -> Floats:
        values = checks.floats("the loss", loss(y, model.predict(X.copy())))
        if values.shape[:1] != y.shape:
            raise ValueError(
                f"loss returned shape {values.shape} for {len(y)} points: "
                "it must give the loss at each point, and not their mean"
            )
        return values

    return losses


def solve(hessian: Floats, slope: Floats) -> Floats:
    """Newton's step. The matrix is scaled first, so that a small direction is not taken for 0."""
    unit = np.sqrt(np.diag(hessian))
    return np.linalg.lstsq(hessian / np.outer(unit, unit), slope / unit)[0] / unit
