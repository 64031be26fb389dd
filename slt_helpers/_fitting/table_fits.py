"""Fitting any learner to rows of a user's table, and reading its answers as the table's y."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._input import checks, column_faults, labels
from .failures import WrongAnswer, explained, predictions
from .learner import fitted_copy, is_a, is_hand_written
from .memory import require_fresh_start
from .sample_losses import rows
from .settings import parts_of
from .state import has_own_code
from .tables import Table


def table_to_certify(
    X: Any, y: Any, learners: list[Any], tolerance: float | None, task: str | None
) -> Table:
    """The table, as a classification, or with a tolerance as a regression."""
    if tolerance is not None:
        checks.number("tolerance", tolerance)
        if task not in (None, "regression"):
            raise ValueError(f"tolerance is for a regression, but task = {task!r}")
        return Table(X, y, learners, "regression")
    table = Table(X, y, learners, task)
    if table.classes is None:
        raise ValueError(
            "y looks like a quantity, and no sample can bound a loss that has no largest value. "
            "Give a tolerance, such as tolerance=100, to certify how often a prediction misses by "
            'more than that. If y does hold classes, say task="classification"'
        )
    return table


def needs_plug_in(learner: Any, table: Table) -> bool:
    """A regressor classifies the labels 0 and 1 by its fit, and any others through `PlugIn`."""
    return table.classes is not None and is_a("regressor", learner) and not table.binary


def require_no_memory(learner: Any, table: Table, training: NDArray[Any]) -> None:
    """Raises if the learner remembers earlier fits."""
    require_fresh_start(learner, table.given_to(learner, table.X), table.y, training)


def fit(learner: Any, table: Table, chosen: NDArray[Any]) -> Any:
    """A copy of the learner, fitted to copies of the chosen rows."""
    return fitted_copy(learner, table.given_to(learner, rows(table.X, chosen)), table.y[chosen])


def answers(model: Any, table: Table, X: Any) -> NDArray[Any]:
    """At each row of X: a quantity, or the index of a class in `table.classes`."""
    said = predictions(model, table.given_to(model, X))
    if table.classes is None:
        return _quantities(model, said)
    classes = table.classes.tolist()
    found = np.unique(said, return_inverse=True)
    distinct = found[0].tolist()
    if set(distinct) <= set(classes):
        return np.array([classes.index(label) for label in distinct])[found[1]]
    other_labels = labels.is_text(said) or set(distinct) in ({-1, 1}, {1, 2})
    if table.binary and not other_labels:
        return np.searchsorted(table.classes, said.astype(float) > 0.5)
    cure = "It must give the labels themselves, as self.classes[index] would"
    if not labels.is_text(said) and (said.astype(float) % 1).any():
        cure = (
            "To classify with a learner that averages, wrap it as classifiers.PlugIn(learner). "
            'If y is a quantity, say task="regression"'
        )
    problem = f"gave {labels.listed(distinct)}, but the labels are {labels.listed(classes)}"
    raise WrongAnswer(model, f"{problem}. {cure}")


def separate_answers(model: Any, table: Table, chosen: NDArray[Any]) -> NDArray[Any]:
    """`answers` for the chosen rows, of which none depends on the other rows that were asked.

    A bound needs that. Only the user's own code can break it, so only such a model is tried.
    """
    X = rows(table.X, chosen)
    together = answers(model, table, X)
    parts = parts_of(model)
    if not any(has_own_code(part) or getattr(part, "func", None) for part in parts):
        return together

    def alone(i: int) -> Any:
        return answers(model, table, (X.iloc if hasattr(X, "iloc") else X)[[i]])[0]

    sample = np.unique(np.linspace(0, len(together) - 1, 20).astype(int))
    try:
        apart = np.array([alone(i) for i in sample])
    except Exception:
        return together  # Some cannot take a single row at all.
    if np.allclose(apart, together[sample], rtol=1e-4, atol=1e-6 * np.abs(together).max()):
        return together
    draws_random_numbers = not np.array_equal(together, answers(model, table, X))
    if draws_random_numbers:
        return np.array([alone(i) for i in range(len(together))])
    raise WrongAnswer(
        model,
        "answers differently for a test row alone and among the others, so no bound holds for it. "
        "If it uses the other rows, as X.mean(axis=0) does, work such things out in fit. If it "
        "makes a random generator, make that in fit too",
    )


def fitted_values(learner: Any, X: NDArray[Any], y: NDArray[Any], at: NDArray[Any]) -> NDArray[Any]:
    """For simulations: fit a copy of a regressor, and give its values `at`."""
    model = fitted_copy(learner, X.copy(), y.copy())
    return _quantities(model, predictions(model, at))


def _quantities(model: Any, said: NDArray[Any]) -> NDArray[Any]:
    if labels.is_text(said):
        raise WrongAnswer(model, f"gave {labels.listed(said)}: a regression needs numbers")
    return said.astype(float)


def advice(error: Exception, learner: Any, table: Table | None) -> str:
    """The faults of the table that may be behind the error, on new lines."""
    if table is None:
        return ""
    if isinstance(error, WrongAnswer):
        found = column_faults.infinities(table.frame)
    else:
        found = column_faults.obstacles(table.frame)
    meets_text = is_hand_written(learner) and labels.is_text(table.y[:1])
    in_own_code = isinstance(error, TypeError | ValueError) and not isinstance(error, WrongAnswer)
    if meets_text and in_own_code and not found:
        found = ["The labels are text. To average them, use classifiers.PlugIn(learner)."]
    return "\n".join(["\nThis may be why:", *found]) if found else ""


@contextmanager
def diagnosed(what: str, learner: Any, table: Table | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        why = explained(error) + advice(error, learner, table)
        raise ValueError(f"{what} failed. {why}") from error
