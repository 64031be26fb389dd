"""The commands that an author defines in TeX. The converter expands them only in some places."""

import re
from typing import NamedTuple

GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"  # up to four braces deep

_COMMAND = r"\\(?:[A-Za-z]+|.)"
_DEFINITION = re.compile(
    r"\\(?P<kind>(?:re)?newcommand|DeclareMathOperator|def)(?P<star>\*?)\s*"
    r"\{?(?P<name>\\[A-Za-z]+)\}?\s*"
    rf"(?:\[(?P<count>\d)\]|(?:#(?P<last>\d))*)\s*(?P<body>{GROUP})"
)
_ARGUMENT = re.compile(rf"\s*({GROUP}|{_COMMAND}|\S)")
_MOST_EXPANSIONS = 500


class _Macro(NamedTuple):
    arguments: int
    body: str


def find_definitions(tex: str) -> str:
    """Return the definitions in a formula, which other formulas may use."""
    return "".join(match[0] for match in _DEFINITION.finditer(tex))


def expand_macros(tex: str) -> str:
    """Return the formula without its definitions, and with each use of one written out."""
    macros = {}
    for match in _DEFINITION.finditer(tex):
        body = match["body"][1:-1]
        if match["kind"] == "DeclareMathOperator":
            body = rf"\operatorname{match['star']}{{{body}}}"
        macros[match["name"]] = _Macro(int(match["count"] or match["last"] or 0), body)
    tex = _DEFINITION.sub("", tex)
    for _ in range(_MOST_EXPANSIONS):
        use = next((use for use in re.finditer(_COMMAND, tex) if use[0] in macros), None)
        if use is None:
            return tex
        count, body = macros[use[0]]
        end = use.end()
        for number in range(1, count + 1):
            argument = _ARGUMENT.match(tex, end)
            if argument is None:
                raise ValueError(f"{use[0]} needs {count} arguments")
            text = argument[1][1:-1] if argument[1].startswith("{") else argument[1]
            body = body.replace(f"#{number}", f" {text} ")
            end = argument.end()
        tex = f"{tex[: use.start()]} {body} {tex[end:]}"
    raise ValueError("a command is defined by means of itself")
