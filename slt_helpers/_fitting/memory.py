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
    """Refuse a learner whose fit depends on anything that it was fitted to before.

    Only a learner with the user's own code can hold such data. If it might, it is fitted a few
    times to some of the `training` rows, to find out.
    """
    parts = parts_of(learner)
    if any(isinstance(part, FrozenEstimator) for part in parts):
        raise ValueError(
            "A FrozenEstimator keeps an earlier fit, which may have seen the test rows. Pass the "
            "estimator itself, so that it can be fitted again. To test a model that was fitted to "
            "other data, count its errors and give them to bounds.clopper_pearson"
        )
    own = [part for part in parts if state.has_own_code(part)]
    shared = []
    for part in own:
        shared += _shared_containers(part)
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
    """Return False if the part is just as its `__init__` left it, and has only plain settings."""
    if is_cloned(part):
        return False
    twin = state.faithful_twin(part)
    if twin is None:
        return True
    settings = [getattr(part, name) for name in state.arguments(part)]
    return bool(state.differences(part, twin)) or not all(map(state.is_plain, settings))


def _shared_containers(part: Any) -> list[Any]:
    """Return the containers that all copies of the part share.

    They are class attributes, default arguments, and the outer variables that its methods use.
    """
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
    """On exit, restore the contents of these containers, and of those directly inside a dict."""
    candidates = list(containers)
    for container in containers:
        if isinstance(container, dict):
            candidates += container.values()
    changeable = [each for each in candidates if isinstance(each, list | dict | set)]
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
    """Return whether a fit to the same rows predicts differently after a different history.

    The learner as it was given is compared with a copy whose stored data are removed, and with
    a copy that was first fitted to invented rows.
    """
    rng = np.random.default_rng(0)
    # Take two random, disjoint sets of training rows: one to fit, and one to predict.
    place = np.full(len(y), -1)
    place[training] = rng.permutation(int(training.sum()))
    size = min(int(training.sum()) // 2, _MOST_ROWS)
    to_fit = (place >= 0) & (place < size)
    to_ask = (place >= size) & (place < 2 * size)
    invented = _with_columns_shuffled(rows(X, to_ask), rng)

    def fit_and_predict(model: Any) -> NDArray[Any]:
        model = fitted_copy(model, rows(X, to_fit), y[to_fit])
        return np.concatenate([model.predict(rows(X, to_ask)), model.predict(invented.copy())])

    try:
        original = fit_and_predict(learner)
        is_random = not _agree(original, fit_and_predict(learner))
    except Exception:
        return False  # The real fit will report the failure, if it is not due to the small sample.
    renewed, was_fitted = _copy_without_data(learner)
    if is_random:
        return was_fitted
    try:
        if was_fitted and not _agree(original, fit_and_predict(renewed)):
            return True
    except Exception:
        return True  # It works only with what an earlier fit left behind.
    try:
        used = fitted_copy(learner, invented.copy(), rng.permutation(y[to_ask]))
        ignores_its_rows = _agree(original[:size], np.asarray(used.predict(rows(X, to_ask))))
        if ignores_its_rows and len(np.unique(original)) > 1 and _holds_a_fit(used, len(y)):
            return True
        _rewind_generators(used, learner)
        return not _agree(original, fit_and_predict(used))
    except Exception:
        return False  # It cannot take invented rows.


def _holds_a_fit(model: Any, N: int) -> bool:
    """Return whether the model holds a fitted estimator or N rows. A fixed rule holds neither."""
    for part in parts_of(model):
        for value in state.attributes(part).values():
            owner = getattr(value, "__self__", value)  # It may hold only the predict method.
            if hasattr(owner, "n_features_in_"):
                return True
            if isinstance(value, _CONTAINERS) and operator.length_hint(value) >= N:
                return True
    return False


def _copy_without_data(learner: Any) -> tuple[Any, bool]:
    """Return a copy without the data that were stored after `__init__`, and whether it had any."""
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
    """Reset the random generators in `used` to those in `learner`.

    A fit may advance a generator. That changes the next fit, but is no memory of the rows.
    """
    for used_part, part in zip(parts_of(used), parts_of(learner), strict=False):
        for name, value in state.attributes(part).items():
            if isinstance(value, _GENERATORS):
                object.__setattr__(used_part, name, copy.deepcopy(value))


def _with_columns_shuffled(X: Any, rng: np.random.Generator) -> Any:
    """Shuffle each column separately, to make valid rows that no earlier fit is likely to know."""
    if isinstance(X, pd.DataFrame):
        shuffled = X.copy()
        for j in range(X.shape[1]):
            shuffled.isetitem(j, X.iloc[rng.permutation(len(X)), j].array)
        return shuffled
    return rng.permuted(X, axis=0) if isinstance(X, np.ndarray) else X


def _agree(first: NDArray[Any], second: NDArray[Any]) -> bool:
    """Return whether two arrays of predictions are equal, apart from rounding."""
    if first.dtype.kind == "f" and first.shape == second.shape:
        return bool(np.allclose(first, second, equal_nan=True))
    return np.array_equal(first, second)
