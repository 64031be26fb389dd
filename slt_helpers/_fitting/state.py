"""Inspecting a learner's attributes, and making its twin: a new object with the same settings."""

import inspect
import io
import pickle
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from .failures import is_the_users
from .learner import unfitted_copy

_PLAIN = (bool, int, float, str, type(None))


def has_own_code(learner: Any) -> bool:
    """Return whether the user wrote any of the learner's methods."""
    return any(is_the_users(method.__code__) for method in methods(learner))


def methods(learner: Any) -> list[FunctionType]:
    """Return the functions of the learner's class and of its base classes."""
    found = []
    for kind in type(learner).__mro__:
        for member in vars(kind).values():
            function = member.fget if isinstance(member, property) else member
            if isinstance(function, FunctionType):
                found.append(function)
    return found


def attributes(learner: Any) -> dict[str, Any]:
    """Return the values that the object itself holds, in its `__dict__` or slots, by name."""
    found = dict(getattr(learner, "__dict__", {}))
    for kind in type(learner).__mro__:
        for name, member in vars(kind).items():
            is_slot = isinstance(member, MemberDescriptorType) and not name.startswith("__")
            if is_slot and hasattr(learner, name):
                found[name] = getattr(learner, name)
    return found


def arguments(learner: Any) -> list[str]:
    """Return the names of the arguments of the learner's `__init__`, without self."""
    init = type(learner).__init__
    return list(inspect.signature(init).parameters)[1:] if inspect.isfunction(init) else []


def new_twin(learner: Any, **changes: Any) -> Any:
    """Call the learner's class with its attributes as the arguments, apart from these changes."""
    given = {}
    for name in arguments(learner):
        given[name] = changes[name] if name in changes else unfitted_copy(getattr(learner, name))
    return type(learner)(**given)


def faithful_twin(learner: Any) -> Any:
    """Return a new learner with the same settings, or None if it does not keep its arguments."""
    try:
        twin = new_twin(learner)
    except (AttributeError, TypeError, ValueError):
        return None
    for name in arguments(learner):
        value = getattr(learner, name)
        if not hasattr(value, "fit") and not is_same(value, getattr(twin, name, None)):
            return None  # Its __init__ keeps something other than the argument, such as its double.
    return twin


def differences(first: Any, second: Any) -> list[str]:
    """Return the names of the attributes of `first` that `second` lacks or has another value of."""
    others = attributes(second)
    return [
        name
        for name, value in attributes(first).items()
        if name not in others or not is_same(value, others[name])
    ]


def is_plain(value: Any) -> bool:
    """Return whether the value cannot hold data: a number, string, function or empty container."""
    if isinstance(value, list | dict | set):
        return not value
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    if inspect.ismethod(value):
        return False  # It holds the object that it belongs to.
    return isinstance(value, _PLAIN) or inspect.isroutine(value) or isinstance(value, type)


def is_same(first: Any, second: Any) -> bool:
    """Return whether two values have the same pickle. Values that cannot be pickled differ."""
    try:
        return first is second or _pickled(first) == _pickled(second)
    except (pickle.PicklingError, TypeError, AttributeError, ValueError):
        return False


class _Pickler(pickle.Pickler):
    """A pickler for comparing only. It writes functions, classes and modules as their ids."""

    def persistent_id(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            kept = [cell.cell_contents for cell in thing.__closure__ or ()]
            return id(thing.__code__), repr([each for each in kept if isinstance(each, _PLAIN)])
        return id(thing) if isinstance(thing, type | ModuleType) else None


def _pickled(value: Any) -> bytes:
    written = io.BytesIO()
    _Pickler(written).dump(value)
    return written.getvalue()
