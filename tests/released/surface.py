"""What the package offers to other people's code, as plain data.

`surface.json` is what this file printed at release 0.1.0: `python -m tests.released.surface`.
"""

import argparse
import importlib
import inspect
import json
import pkgutil

import slt_helpers
from slt_helpers import figures
from slt_helpers.course import _parser


def arguments(function):
    """Each argument's name, how it may be passed, and its default if it has one."""
    return [
        " ".join([each.name, each.kind.name, *[repr(each.default)] * (each.default != each.empty)])
        for each in inspect.signature(function).parameters.values()
    ]


def module_names(name):
    """The arguments of each function, class and method, and the value of each constant."""
    module, found = importlib.import_module(f"slt_helpers.{name}"), {}
    for public in getattr(module, "__all__", None) or filter(str.isupper, vars(module)):
        thing = getattr(module, public)
        if inspect.isfunction(thing) or inspect.isclass(thing):
            found[public] = arguments(thing)
        else:
            found[public] = repr(thing) if isinstance(thing, str | int | tuple) else None
        for member, method in inspect.getmembers(thing) if inspect.isclass(thing) else []:
            if not member.startswith("_"):
                is_method = inspect.isfunction(method)
                found[f"{public}.{member}"] = arguments(method) if is_method else None
    return found


def flags():
    """For each `slt` command: its arguments in order, then its options, with their defaults."""
    commands = next(a for a in _parser()._actions if isinstance(a, argparse._SubParsersAction))
    return {
        name: {
            (action.option_strings or [action.dest])[-1]: [action.required, repr(action.default)]
            for action in parser._actions
        }
        for name, parser in commands.choices.items()
    }


def controls_and_numbers(live):
    def start(control):
        return control.table().tolist() if hasattr(control, "count") else control.value

    def reach(control):
        if hasattr(control, "count"):  # points
            return list(control.count)
        return list(control.options) if hasattr(control, "options") else [control.min, control.max]

    return {
        "controls": {name: [start(c), reach(c)] for name, c in live.controls.items()},
        "buttons": list(live._buttons),
        "numbers": live.numbers,
    }


if __name__ == "__main__":
    names = [m.name for m in pkgutil.iter_modules(slt_helpers.__path__) if m.name[0] != "_"]
    surface = {
        "modules": {name: module_names(name) for name in [*names, "figures.style"]},
        "commands": flags(),
        "figures": {name: controls_and_numbers(f()) for name, f in figures.catalog().items()},
    }
    parts = (
        f"{json.dumps(part)}: {{\n"
        + ",\n".join(
            f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in rows.items()
        )
        + "\n}"
        for part, rows in surface.items()
    )
    print("{" + ",\n".join(parts) + "}")
