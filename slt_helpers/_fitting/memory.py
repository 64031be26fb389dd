"""Refusing a learner that remembers earlier fits. Those fits may have seen the test rows."""

import copy
import inspect
import operator
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.frozen import FrozenEstimator

from .._input.checks import Bools
from . import state
from .failures import is_the_users
from .learner import fitted_copy, is_cloned, unfitted_copy
from .sample_losses import rows
from .settings import parts_of

_MOST_ROWS = 400  # in each of the trial fits
_CONTAINERS = (list, dict, set, np.ndarray, pd.DataFrame, pd.Series)
_GENERATORS = (np.random.Generator, np.random.RandomState)


def require_fresh_start(learner: Any, X: Any, y: NDArray[Any], training: Bools) -> None:
    """Raises if a fit of this learner depends on anything that it was fitted to before.

    A learner that may hold data is tried on some of the `training` rows. Most learners cannot.
    """
    parts = parts_of(learner)
    if any(isinstance(part, FrozenEstimator) for part in parts):
        raise ValueError(
            "A FrozenEstimator keeps an earlier fit, which may have seen the test rows. Pass the "
            "estimator itself, so that it can be fitted again. To test a model that was fitted to "
            "other data, count its errors and give them to bounds.clopper_pearson"
        )
    own = [part for part in parts if state.has_own_code(part)]
    shared = [container for part in own for container in _shared_containers(part)]
    if not (shared or any(map(_may_hold_data, own))):
        return
    with _restored(shared), warnings.catch_warnings(action="ignore"):
        remembers = _remembers(learner, X, y, training)
    if remembers:
        name = type(own[-1]).__name__
        raise ValueError(
            f"{name} seems to use an earlier fit or other data, which may hold the test rows. Its "
            "fit must start from nothing, and use only the X and y that it is given. Create there, "
            "as attributes of self, every list, table or weight that it fills. Then pass a new "
            f"{name}(...), with its settings as arguments"
        )


def _may_hold_data(part: Any) -> bool:
    """False if it is just as its `__init__` leaves it, and was given only plain settings."""
    if is_cloned(part):
        return False
    twin = state.faithful_twin(part)
    if twin is None:
        return True
    settings = [getattr(part, name) for name in state.arguments(part)]
    return bool(state.differences(part, twin)) or not all(map(state.is_plain, settings))


def _shared_containers(part: Any) -> list[Any]:
    """The lists and tables that no copy has to itself: those of the class, defaults and globals."""
    found = []
    for kind in type(part).__mro__:
        found += [value for name, value in vars(kind).items() if not name.startswith("__")]
    for method in state.methods(part):
        if is_the_users(method.__code__):
            outside = inspect.getclosurevars(method)
            found += [*outside.nonlocals.values(), *outside.globals.values()]
            found += method.__defaults__ or ()
    return [value for value in found if isinstance(value, _CONTAINERS)]


@contextmanager
def _restored(containers: list[Any]) -> Iterator[None]:
    """Afterwards, put back what was in these containers, and in the lists of any dict."""
    inner = [value for each in containers if isinstance(each, dict) for value in each.values()]
    changeable = [each for each in containers + inner if isinstance(each, list | dict | set)]
    contents = [copy.copy(each) for each in changeable]
    try:
        yield
    finally:
        for container, content in zip(changeable, contents, strict=True):
            if isinstance(container, list):
                container[:] = content
            else:
                container.clear()
                container.update(content)


def _remembers(learner: Any, X: Any, y: NDArray[Any], training: Bools) -> bool:
    """Fit the same rows after different pasts, and see whether the predictions differ."""
    rng = np.random.default_rng(0)
    place = np.full(len(y), -1)
    place[training] = rng.permutation(int(training.sum()))
    size = min(int(training.sum()) // 2, _MOST_ROWS)
    to_fit = (place >= 0) & (place < size)
    to_ask = (place >= size) & (place < 2 * size)
    invented = _with_columns_shuffled(rows(X, to_ask), rng)

    def answers(model: Any) -> NDArray[Any]:
        model = fitted_copy(model, rows(X, to_fit), y[to_fit])
        return np.concatenate([model.predict(rows(X, to_ask)), model.predict(invented.copy())])

    try:
        as_it_is = answers(learner)
        is_random = not _agree(as_it_is, answers(learner))
    except Exception:
        return False  # The real fit will report the failure, if it is not due to the small sample.
    renewed, was_fitted = _renewed(learner)
    if is_random:
        return was_fitted
    try:
        if was_fitted and not _agree(as_it_is, answers(renewed)):
            return True
    except Exception:
        return True  # It works only with what an earlier fit left behind.
    try:
        used = fitted_copy(learner, invented.copy(), rng.permutation(y[to_ask]))
        ignores_its_rows = _agree(as_it_is[:size], np.asarray(used.predict(rows(X, to_ask))))
        if ignores_its_rows and len(np.unique(as_it_is)) > 1 and _holds_a_fit(used, len(y)):
            return True
        _rewind_generators(used, learner)
        return not _agree(as_it_is, answers(used))
    except Exception:
        return False  # It cannot take invented rows.


def _holds_a_fit(model: Any, N: int) -> bool:
    """Whether it holds a fitted estimator, or all N rows. A fixed rule holds neither."""
    for part in parts_of(model):
        for value in state.attributes(part).values():
            owner = getattr(value, "__self__", value)  # It may hold only the predict method.
            if hasattr(owner, "n_features_in_"):
                return True
            if isinstance(value, _CONTAINERS) and operator.length_hint(value) >= N:
                return True
    return False


def _renewed(learner: Any) -> tuple[Any, bool]:
    """A copy without the data that `__init__` did not put there, and whether there were any."""
    renewed = unfitted_copy(learner)
    was_fitted = False
    for part in parts_of(renewed):
        if is_cloned(part) or not state.has_own_code(part):
            continue
        twin = state.faithful_twin(part)
        if twin is None:
            continue
        drawn_at_random = state.differences(twin, state.new_twin(part))
        held = state.attributes(part)
        for name in state.differences(part, twin):
            is_data = not (state.is_plain(held[name]) or isinstance(held[name], _GENERATORS))
            if is_data and name not in drawn_at_random:
                was_fitted = True
                object.__delattr__(part, name)
        for name, value in state.attributes(twin).items():
            if name not in state.attributes(part):
                object.__setattr__(part, name, value)
    return renewed, was_fitted


def _rewind_generators(used: Any, learner: Any) -> None:
    """A fit may advance a random number generator. That remembers nothing about the rows."""
    for used_part, part in zip(parts_of(used), parts_of(learner), strict=False):
        for name, value in state.attributes(part).items():
            if isinstance(value, _GENERATORS):
                object.__setattr__(used_part, name, copy.deepcopy(value))


def _with_columns_shuffled(X: Any, rng: np.random.Generator) -> Any:
    """Rows that have valid values, but that no earlier fit is likely to have seen."""
    if isinstance(X, pd.DataFrame):
        shuffled = X.copy()
        for j in range(X.shape[1]):
            shuffled.isetitem(j, X.iloc[rng.permutation(len(X)), j].array)
        return shuffled
    return rng.permuted(X, axis=0) if isinstance(X, np.ndarray) else X


def _agree(first: NDArray[Any], second: NDArray[Any]) -> bool:
    if first.dtype.kind == "f" and first.shape == second.shape:
        return bool(np.allclose(first, second, equal_nan=True))
    return np.array_equal(first, second)
