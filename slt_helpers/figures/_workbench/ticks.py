"""Where a control's values go on an axis, and which of them get a tick."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._input.checks import Floats
from ..._input.sentences import shortened
from .vary import is_number, written

_LETTER_WIDTH = 0.035  # as a share of the axis
_WIDEST_GAP = 0.7  # between two neighbouring values, as a share of the axis
_ABBREVIATIONS = ((1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k"))  # least size, unit, letter


def write_tick(number: float) -> str:
    """Write a number in about five characters, such as 20k or 1e−5."""
    for least, unit, letter in _ABBREVIATIONS:
        if least <= abs(number) < 1e12:
            return f"{number / unit:g}{letter}".replace("-", "−")
    return f"{number:z.6g}".replace("e-0", "e-").replace("e+", "e").replace("-", "−")


def axis_places(values: Sequence[Any]) -> Floats:
    """Return the place of each value on an axis from 0 to 1.

    Numbers, which must be in order, go on a linear or a logarithmic scale, whichever spreads them
    more evenly. Other values are evenly spaced.
    """
    if len(values) == 1:
        return np.array([0.5])
    if not all(is_number(value) and np.isfinite(value) for value in values):
        return (np.arange(len(values)) + 0.3) / (len(values) - 0.4)
    x = np.array(values, float)
    scales = [x, np.log(x)] if x[0] > 0 else [x]
    scales = [(scale - scale[0]) / np.ptp(scale) for scale in scales]
    best = min(scales, key=lambda scale: np.diff(scale).max())
    if np.diff(best).max() < _WIDEST_GAP:
        return best
    return np.linspace(0, 1, len(values))  # Neither scale can show 0, 0.01, 1 and 100.


def choose_ticks(places: Floats, values: Sequence[Any]) -> tuple[list[float], list[str]]:
    """Return the places and labels of as many values as have room. Round numbers go first."""
    names = _tick_labels(values)
    least_gap = 0.9 if len(values) < 12 else 1.8  # letters

    def has_room(i: int, j: int) -> bool:
        distance = abs(places[i] - places[j]) / _LETTER_WIDTH
        return bool(distance - len(names[i] + names[j]) / 2 > least_gap)

    kept: list[int] = []
    for i in sorted(range(len(values)), key=lambda i: _rank_by_roundness(values[i])):
        if all(has_room(i, j) for j in kept):
            kept.append(i)
    kept.sort()
    return [places[i] for i in kept], [names[i] for i in kept]


def _tick_labels(values: Sequence[Any]) -> list[str]:
    """Write each value. Words are cut so that up to six of them fit side by side."""
    side_by_side = min(len(values), 6)
    longest_word = max(4, int(1.05 / _LETTER_WIDTH / side_by_side) - 1)
    names = []
    for value in values:
        name = shortened(written(value), 12 if is_number(value) else longest_word)
        names.append(name.replace("e-0", "e-").replace("e+0", "e").replace("-", "−"))
    return names


def _rank_by_roundness(value: Any) -> tuple[int, bool]:
    """Return a sort key that puts few significant digits first, and among those 1, 2 and 5."""
    digits = ""
    if is_number(value):
        mantissa = f"{abs(value):e}".partition("e")[0]
        digits = mantissa.rstrip("0.")
    return len(digits), digits not in ("1", "2", "5")
