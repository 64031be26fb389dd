"""Checks on the arguments of `stability.replace_one`: its two samples, and its loss."""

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
    """Check both samples. Return X, y, X_new, y_new, and the number of points to replace.

    The two arrays of responses get one type, so that a value copied between them is not changed.
    """
    checks.same_order(X=X, y=y)
    checks.same_order(X_new=X_new, y_new=y_new)
    checks.same_columns("X_new", X_new, "X", getattr(X, "columns", []))
    old = checks.points(X)
    new = checks.inputs(X_new, old.shape[1], "X_new")
    _require_one_response_a_row("X", old, "y", y)
    _require_one_response_a_row("X_new", new, "y_new", y_new)
    count = len(old) if points is None else checks.whole("points", points, 1, len(old))
    if len(new) < count:
        raise ValueError(
            f"X_new has {len(new)} rows, too few to replace {count} points: "
            "give more rows, or a smaller number of points"
        )
    both = np.concatenate([np.asarray(y), np.asarray(y_new)])
    return old, both[: len(old)], new, both[len(old) :], count


def _require_one_response_a_row(X_name: str, X: Floats, y_name: str, y: ArrayLike) -> None:
    if np.shape(y) != (len(X),):
        raise ValueError(
            f"{X_name} has {len(X)} rows but {y_name} has shape {np.shape(y)}: "
            "there must be one response for each row"
        )


def read_loss(loss: Callable[[Any, Any], ArrayLike]) -> Callable[[Any, Floats, Any], Floats]:
    """Check a user's loss. Return a function of (model, X, y) that gives each point's loss."""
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
