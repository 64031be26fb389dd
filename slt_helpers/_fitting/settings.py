"""Reading and changing a learner's settings by name, whoever wrote it."""

import difflib
import dis
import inspect
from collections.abc import Mapping
from contextlib import suppress
from types import CodeType
from typing import Any

from .._input.sentences import some
from . import state
from .learner import is_cloned, keeps_its_arguments, unfitted_copy


def settings_of(learner: Any) -> dict[str, Any]:
    """Each setting's value. That of a learner inside another is named as in "svc__C"."""
    if hasattr(learner, "get_params") and not keeps_its_arguments(learner):
        found = {name: value for name, value in vars(learner).items() if not name.startswith("_")}
    elif hasattr(learner, "get_params"):
        found = _parameters(learner)
    else:
        public = (name for name in dir(learner) if not name.startswith("_"))
        found = {
            name: getattr(learner, name)
            for name in public
            if name in getattr(learner, "__dict__", ())
            or not (
                callable(kind := getattr(type(learner), name, None)) or isinstance(kind, property)
            )
            if hasattr(learner, name)
        }
    for name, value in list(found.items()):
        known = hasattr(learner, "get_params") and hasattr(value, "get_params")
        if hasattr(value, "fit") and not (known or isinstance(value, type)):
            found |= {f"{name}__{inner}": each for inner, each in settings_of(value).items()}
    return found


def _parameters(learner: Any) -> dict[str, Any]:
    """The result of `get_params`, as far as it and the learners inside it can give one."""
    for deep in (True, False):
        with suppress(AttributeError):
            return dict(learner.get_params() if deep else learner.get_params(deep=False))
    return {}


def parts_of(learner: Any) -> list[Any]:
    """The learner, and every learner or step inside it."""
    inner = [value for value in settings_of(learner).values() if hasattr(value, "fit")]
    return [learner, *(part for part in inner if not isinstance(part, type))]


def full_name(learner: Any, key: str) -> str:
    """The setting that `key` means. "C" will do for "svc__C", if no other step has a C."""
    names = list(settings_of(learner))
    if key in names or key in getattr(learner, "__dict__", ()):
        return key
    matches = [name for name in names if name.endswith(f"__{key}")]
    if len(matches) == 1:
        return matches[0]
    kind = type(learner).__name__
    if matches:
        raise ValueError(f"vary names {key!r}, which could be {some(matches)}: say which")
    if not names:
        raise ValueError(
            f"vary names {key!r}, but this {kind} has no attributes: in its __init__, "
            f"write self.{key} = {key}"
        )
    nearest = difflib.get_close_matches(key, names, len(names), 0)
    raise ValueError(
        f"vary names {key!r}, which {kind} lacks. Its settings are {some(nearest, 12)}"
    )


def with_settings(learner: Any, settings: Mapping[str, Any]) -> Any:
    """A copy with these settings, which go by their full names."""
    learner = unfitted_copy(learner)
    for name in sorted(settings, key=lambda name: name.count("__")):  # a step before its settings
        value = settings[name]
        _assign(learner, name, unfitted_copy(value) if hasattr(value, "fit") else value)
    return learner


def _assign(learner: Any, name: str, value: Any) -> None:
    if "__" in name:
        outer, _, inner = name.partition("__")
        _assign(settings_of(learner)[outer], inner, value)
        return
    if state.has_own_code(learner) and not is_cloned(learner):
        _update_what_init_derives(learner, name, value)
    if hasattr(learner, "set_params") and name in _parameters(learner):
        learner.set_params(**{name: value})
    else:
        object.__setattr__(learner, name, value)  # even in a frozen dataclass


def _update_what_init_derives(learner: Any, name: str, value: Any) -> None:
    """Give the learner what `__init__` would compute from this value. Raises if that is unknown."""
    twin = state.faithful_twin(learner) if name in state.arguments(learner) else None
    if twin is not None:
        changed = state.new_twin(learner, **{name: value})
        derived = state.differences(changed, twin)
        set_by_hand = state.differences(learner, twin)
        for attribute, new in state.attributes(changed).items():
            if attribute in derived or attribute not in set_by_hand:
                object.__setattr__(learner, attribute, new)
    elif _init_derives_from(learner, name):
        kind = type(learner).__name__
        raise ValueError(
            f"{kind}.__init__ computes something from {name}, which would not follow the control. "
            f"Compute it in fit, from self.{name}. Or make {name} an argument of __init__, and "
            f"keep every argument under its own name, as in self.{name} = {name}"
        )


def _init_derives_from(learner: Any, name: str) -> bool:
    """Whether `__init__` does more with this setting than keep it, or nothing else reads it."""
    in_init = []
    elsewhere = []
    takers = 0
    for function in state.methods(learner):
        code = function.__code__
        if function.__name__ in ("__init__", "__post_init__"):
            in_init += _instructions(code, name)
            takers += name in inspect.signature(function).parameters
        else:
            elsewhere += _instructions(code, name)
    reads = [each for each in in_init if "LOAD" in each and each != "LOAD_CONST"]
    stores = [each for each in in_init if each == "STORE_ATTR"]
    # Each __init__ that takes it as an argument reads it once, to keep it or to pass it on.
    if len(reads) > takers:
        return True
    return bool(stores) and not elsewhere


def _instructions(code: CodeType, name: str) -> list[str]:
    """The kinds of the instructions that mention this name, in the code and any function in it."""
    found = []
    for instruction in dis.get_instructions(code):
        mentioned = instruction.argval
        if isinstance(mentioned, CodeType):
            found += _instructions(mentioned, name)
        elif name in (mentioned if isinstance(mentioned, tuple) else [mentioned]):
            found.append(instruction.opname)
    return found
