"""The moves that the text asks of a reader, as a figure's cell lists them in its metadata.

    "routes": ["k = 1; k = 151", "N = 20; seed; N = 1,000; seed"]

A route starts from Reset. Each step moves one control to a value, and a name alone tries every stop
of that control and puts it back.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from slt_helpers.live._scales import UNREAD, Scale


class Step(NamedTuple):
    name: str
    position: int | None


def read(routes: object, scales: Mapping[str, Scale]) -> list[list[Step]]:
    if not (isinstance(routes, list) and all(isinstance(route, str) for route in routes)):
        raise ValueError('"routes" in its metadata must be a list such as ["N = 20; k = 3"]')
    return [list(_steps(route, scales)) for route in routes]


def _steps(route: str, scales: Mapping[str, Scale]) -> Iterator[Step]:
    for step in route.split(";"):
        name, equals, text = (part.strip() for part in step.partition("="))
        where = f'"routes" in its metadata has the step "{step.strip()}"'
        if name not in scales:
            raise ValueError(f"{where}, but its sliders and menus are {list(scales)}")
        if not equals:
            yield Step(name, None)
        elif (position := _stop(scales[name], text)) is None:
            raise ValueError(f"{where}, but {name} has no such stop")
        else:
            yield Step(name, position)


def _stop(scale: Scale, text: str) -> int | None:
    """The position whose readout is this text, or the same number written another way."""
    value = scale.typed(text)
    position = -1 if value is UNREAD else round(scale.position(value))
    if position < 0:
        return None
    return position if _meaning(scale.text(scale.value(position))) == _meaning(text) else None


def _meaning(text: str) -> str | float:
    try:
        return float(text.replace(",", "").replace("−", "-"))
    except ValueError:
        return text
