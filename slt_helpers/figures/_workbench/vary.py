"""From `vary` to controls, and from their readings back to a learner with those settings."""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from ipywidgets import ValueWidget

from ... import live
from ..._fitting.learner import innermost, require_learner
from ..._fitting.settings import full_name, settings_of, with_settings
from ..._input.sentences import shortened
from ...live._controls import any_of

Vary = Mapping[str, Iterable[Any]] | None

MOST_SETTINGS = 6
MOST_VALUES = 500
_EXAMPLE = '{"k": [1, 3, 9]}'


class Varied:
    """A learner, of which it keeps its own copy, and a control for each key of `vary`."""

    def __init__(self, learner: Any, vary: Vary) -> None:
        require_learner(learner)
        vary = {} if vary is None else vary
        if not isinstance(vary, Mapping) or not all(isinstance(key, str) for key in vary):
            raise TypeError(f"vary = {vary!r}: it must be a dict of settings, like {_EXAMPLE}")
        if len(vary) > MOST_SETTINGS:
            raise ValueError(f"vary has {len(vary)} settings, and the limit is {MOST_SETTINGS}")
        self.learner = with_settings(learner, {})
        self._names = {key: full_name(learner, key) for key in vary}
        present = settings_of(learner)
        self.controls = {}
        for key, given in vary.items():
            values = _read_values(key, given)
            self.controls[key] = _make_control(key, values, present.get(self._names[key]))

    def set_to(self, values: Mapping[str, Any]) -> Any:
        """Return a copy of the learner, with its settings at these values of the controls."""
        return with_settings(self.learner, {name: values[key] for key, name in self._names.items()})

    @property
    def title(self) -> str:
        """The name of the learner's class, or of the one inside a pipeline or a PlugIn."""
        return shortened(type(innermost(self.learner)).__name__, 30)


def is_number(value: Any) -> bool:
    """Return whether the value is a real number, and not a boolean."""
    return isinstance(value, Real) and not isinstance(value, bool)


def written(value: Any) -> str:
    """Write the value of a setting briefly, for a menu or a tick."""
    if not is_number(value):
        return shortened(getattr(value, "__name__", value), 60)
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.3g}".replace("inf", "∞")


def _read_values(key: str, given: Any) -> list[Any]:
    """Return the different values of one setting as a list, in order if they are numbers."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"vary[{key!r}] = {given!r}: it must be a list of values, as in {_EXAMPLE}")
    listed = []
    for value in islice(given, MOST_VALUES + 1):  # `given` may be endless
        listed.append(value.item() if isinstance(value, np.generic) else value)
    if not 1 <= len(listed) <= MOST_VALUES:
        raise ValueError(
            f"vary[{key!r}] has {'too many' if listed else 'no'} values: give 1 to {MOST_VALUES}"
        )
    values: list[Any] = []
    for value in listed:
        if isinstance(value, np.ndarray) or value != value:
            raise ValueError(f"vary[{key!r}] holds a NaN or an array: give a tuple for an array")
        if value not in values:
            values.append(value)
            continue
        twin = values[values.index(value)]
        if type(twin) is not type(value):  # such as 1 and 1.0, which a learner may read differently
            raise ValueError(
                f"vary[{key!r}] has both {twin!r} and {value!r}, which a control cannot tell "
                "apart: keep one"
            )
    if all(is_number(value) or value is None for value in values):
        values.sort(key=lambda value: (value is None, value or 0))  # None often means no limit
    return values


def _make_control(key: str, values: list[Any], present: Any) -> ValueWidget:
    """Return a slider or a menu. It opens on the learner's `present` value, if that is offered."""
    start = values[0]
    if not hasattr(present, "shape") and present in values:
        start = values[values.index(present)]
    if all(map(is_number, values)):
        return live.steps(start, values, label=key)
    names = [written(value) for value in values]
    options = {}
    for number, (name, value) in enumerate(zip(names, values, strict=True), 1):
        unique_name = f"{name} ({number})" if names.count(name) > 1 else name
        options[unique_name] = value
    slides = len(values) > 2 and all(is_number(value) or value is None for value in values)
    return any_of(start, options, label=key, slides=slides)
