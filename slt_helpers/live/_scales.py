"""How a control's values lie along its track.

The browser knows a value only by its position: 0 for the first stop, 1 for the next, and a
fraction for a value that code or typing has put between two stops.
"""

import math
import re
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._controls import reading, stops

UNREAD = object()


class Scale:
    """Of a slider over a list of values, or of a menu."""

    def __init__(self, control: Any) -> None:
        self.control = control
        self._values = list(control._options_values)
        self._labels = list(control._options_labels)

    def describe(self) -> dict[str, Any]:
        """What the browser needs to show the control."""
        return {
            "label": self.control.description,
            "menu": not hasattr(self.control, "readout"),
            "hidden": self.control.layout.display == "none",
            "disabled": self.control.disabled,
            "continuous": getattr(self.control, "continuous_update", True),
            **self._stops(),
        }

    def value(self, position: int) -> Any:
        return self._values[position]

    def position(self, value: Any) -> float:
        return self._values.index(value) if value in self._values else -1

    def top(self, limit: Any = None) -> int:
        """The last position. Only an evenly spaced slider can be limited by another."""
        return len(self._values) - 1

    def limited(self, value: Any, limit: Any) -> Any:
        return value

    def text(self, value: Any) -> str:
        if isinstance(value, Real) and hasattr(self.control, "readout"):
            return _written(value, digits=6)
        return self._labels[int(self.position(value))] if self._values else ""

    def typed(self, text: str) -> Any:
        """The value that a reader means by this text, or UNREAD if it names none."""
        named = [value for value in self._values if self.text(value) == text.strip()]
        numeric = any(isinstance(value, Real) for value in self._values)
        number = _number(text) if numeric else None
        return named[0] if named else UNREAD if number is None else number

    def find_stop(self, text: str) -> int | None:
        """Return the position whose readout is this text or the same number, or else None."""
        value = self.typed(text)
        if value is UNREAD:
            return None
        position = round(self.position(value))
        if position < 0:
            return None
        readout = self.text(self.value(position))
        if _number_or_text(readout) != _number_or_text(text):
            return None
        return position

    def _stops(self) -> dict[str, Any]:
        return {"texts": [self.text(value) for value in self._values]}


class LogScale(Scale):
    def __init__(self, control: Any, start: float) -> None:
        self.control = control
        self._values = stops(control)
        away = [
            abs(math.log(reading(control, value) or 0.5) - math.log(start))
            for value in self._values
        ]
        nearest = away.index(min(away))
        if min(away) < 1e-9 or 0 < nearest < self.top():  # the hand can return to where it began
            self._values[nearest] = start
        self._readings = [reading(control, value) for value in self._values]

    def position(self, value: Any) -> float:
        return _tidy(np.interp(reading(self.control, value), self._readings, range(self.top() + 1)))

    def text(self, value: Any) -> str:
        return _written(reading(self.control, value), digits=3)


class EvenScale(Scale):
    """It may have millions of stops, so they are never listed."""

    def __init__(self, control: Any, high: float) -> None:
        self.control = control
        self._high = high
        self._low = Decimal(str(control.min))
        self._step = Decimal(str(control.step))
        written = (f"{number:.12f}".rstrip("0") for number in (control.min, control.step))
        decimals = max(len(number.partition(".")[2]) for number in written)
        self._decimals = decimals if control.step < 1e-3 else min(decimals, 4)

    def value(self, position: int) -> Any:
        return type(self.control.min)(min(self._low + self._step * position, Decimal(self._high)))

    def position(self, value: Any) -> float:
        position = _tidy((value - self.control.min) / self.control.step)
        return math.ceil(position) if value == self._high else position

    def top(self, limit: Any = None) -> int:
        return math.ceil(self.position(self.limited(self._high, limit)))

    def limited(self, value: Any, limit: Any) -> Any:
        return value if limit is None else type(self.control.min)(min(value, limit))

    def text(self, value: Any) -> str:
        if self.position(value) % 1:
            return _written(value, digits=6)
        return f"{value:z,.{self._decimals}f}".replace("-", "−")

    def typed(self, text: str) -> Any:
        number = _number(text)
        if number is None:
            return UNREAD
        number = min(max(number, self.control.min), self._high)
        return round(number) if isinstance(self.control.min, int) else number

    def _stops(self) -> dict[str, Any]:
        numbers = self.control.min, self.control.step, self._high, self._decimals
        return dict(zip(("low", "step", "high", "decimals"), numbers, strict=True))


def scale_of(control: Any, start: Any, high: float | None = None) -> Scale:
    """`high` is the slider's own top, if another slider may have lowered it."""
    if hasattr(control, "options"):
        return Scale(control)
    if hasattr(control, "base"):
        return LogScale(control, start)
    return EvenScale(control, control.max if high is None else high)


def _tidy(position: Any) -> float:
    return round(position) if abs(position - round(position)) < 1e-7 else float(position)


def _written(number: Any, digits: int) -> str:
    if isinstance(number, Integral) or 10**digits <= abs(number) < 1e12:
        return f"{number:,.0f}".replace("-", "−")
    text = f"{float(number):z,.{digits}g}".replace("inf", "∞")
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def _number_or_text(text: str) -> str | float:
    try:
        return float(text.replace(",", "").replace("−", "-"))
    except ValueError:
        return text


def _number(text: str) -> float | None:
    """8,000 and 8 000 are eight thousand, and 0,5 is a half."""
    text = "".join(text.split()).replace("−", "-").replace("∞", "inf")
    thousands = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    try:
        number = float(text.replace(",", "" if thousands else "."))
    except ValueError:
        return None
    return None if math.isnan(number) else number
