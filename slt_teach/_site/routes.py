"""The moves that the text asks of a reader, as a figure's cell lists them in its metadata.

    "routes": ["k = 1; k = 151", "N = 20; seed; N = 1,000; seed"]

A route starts from Reset. Each step moves one control to a value, and a name alone tries every stop
of that control and puts it back.
"""

from typing import NamedTuple

from slt_helpers.live.frames import Frames


class Step(NamedTuple):
    """A control's name, and the position that it moves to. None means every position in turn."""

    name: str
    position: int | None


def read(routes: object, frames: Frames) -> list[list[Step]]:
    """Return the steps of each route in a cell's metadata. Raise if one cannot be taken."""
    if not (isinstance(routes, list) and all(isinstance(route, str) for route in routes)):
        raise ValueError('"routes" in its metadata must be a list such as ["N = 20; k = 3"]')
    steps = []
    for route in routes:
        steps.append([_read_step(step.strip(), frames) for step in route.split(";")])
    return steps


def _read_step(step: str, frames: Frames) -> Step:
    name, equals, text = step.partition("=")
    name = name.strip()
    where = f'"routes" in its metadata has the step "{step}"'
    if name not in frames.tops():
        raise ValueError(f"{where}, but its sliders and menus are {list(frames.tops())}")
    if not equals:
        return Step(name, None)
    position = frames.find_stop(name, text.strip())
    if position is None:
        raise ValueError(f"{where}, but {name} has no such stop")
    return Step(name, position)
