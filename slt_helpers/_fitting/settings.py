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
    """Return the learner's settings by name. Those of an inner learner are named like "svc__C"."""
    if hasattr(learner, "get_params") and not keeps_its_arguments(learner):
        found = {name: value for name, value in vars(learner).items() if not name.startswith("_")}
    elif hasattr(learner, "get_params"):
        found = _parameters(learner)
    else:
        found = _public_attributes(learner)
    for name, value in list(found.items()):
        already_listed = hasattr(learner, "get_params") and hasattr(value, "get_params")
        is_a_learner = hasattr(value, "fit") and not isinstance(value, type)
        if is_a_learner and not already_listed:
            for inner_name, inner_value in settings_of(value).items():
                found[f"{name}__{inner_name}"] = inner_value
    return found


def _public_attributes(learner: Any) -> dict[str, Any]:
    """Return the public attributes of the object and its class, without methods and properties."""
    found = {}
    for name in dir(learner):
        if name.startswith("_"):
            continue
        in_object = name in getattr(learner, "__dict__", ())
        in_class = getattr(type(learner), name, None)
        is_code = callable(in_class) or isinstance(in_class, property)
        if (in_object or not is_code) and hasattr(learner, name):
            found[name] = getattr(learner, name)
    return found


def _parameters(learner: Any) -> dict[str, Any]:
    """Return `get_params()`, without the inner learners' if those fail, and empty if all fail."""
    with suppress(AttributeError):
        return dict(learner.get_params())
    with suppress(AttributeError):
        return dict(learner.get_params(deep=False))
    return {}


def parts_of(learner: Any) -> list[Any]:
    """Return a list of the learner, and of every learner or step inside it."""
    inner = [value for value in settings_of(learner).values() if hasattr(value, "fit")]
    return [learner, *(part for part in inner if not isinstance(part, type))]


def full_name(learner: Any, key: str) -> str:
    """Return the setting that `key` means: "svc__C" for "C", if no other step has a C."""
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
    nearest = difflib.get_close_matches(key, names, n=len(names), cutoff=0)
    raise ValueError(
        f"vary names {key!r}, which {kind} lacks. Its settings are {some(nearest, 12)}"
    )


def with_settings(learner: Any, settings: Mapping[str, Any]) -> Any:
    """Return a copy of the learner with these settings, which are given by their full names."""
    learner = unfitted_copy(learner)
    for name in sorted(settings, key=lambda name: name.count("__")):  # a step before its settings
        value = settings[name]
        _assign(learner, name, unfitted_copy(value) if hasattr(value, "fit") else value)
    return learner


def _assign(learner: Any, name: str, value: Any) -> None:
    """Change one setting of the learner, or of a learner inside it, in place."""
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
    """Update the attributes that `__init__` computes from this setting, or raise if we cannot."""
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
    """Return whether `__init__` computes something from this setting, judging by its bytecode.

    It does if it reads the setting more often than storing it takes, or if it stores the setting
    and no other method uses it.
    """
    in_init = []
    elsewhere = []
    inits_with_argument = 0
    for function in state.methods(learner):
        code = function.__code__
        if function.__name__ in ("__init__", "__post_init__"):
            in_init += _instructions(code, name)
            if name in inspect.signature(function).parameters:
                inits_with_argument += 1
        else:
            elsewhere += _instructions(code, name)
    reads = [each for each in in_init if "LOAD" in each and each != "LOAD_CONST"]
    stores = [each for each in in_init if each == "STORE_ATTR"]
    # Each __init__ that takes it as an argument reads it once, to keep it or to pass it on.
    if len(reads) > inits_with_argument:
        return True
    return bool(stores) and not elsewhere


def _instructions(code: CodeType, name: str) -> list[str]:
    """Return the opcode names of the instructions that use `name`, in nested functions too."""
    found = []
    for instruction in dis.get_instructions(code):
        mentioned = instruction.argval
        if isinstance(mentioned, CodeType):
            found += _instructions(mentioned, name)
        elif name in (mentioned if isinstance(mentioned, tuple) else [mentioned]):
            found.append(instruction.opname)
    return found
