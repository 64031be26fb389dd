"""The sliders and menus of a live figure. Use them through `live`."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import ipywidgets as widgets


def slider(
    value: float, low: float, high: float, step: float = 1, *, label: str = ""
) -> widgets.ValueWidget:
    """A slider from `low` to `high`. Its values are integers if all four numbers are."""
    _check_range(value, low, high, step)
    whole = all(isinstance(number, Integral) for number in (value, low, high, step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    decimals = len(f"{step:.6f}".rstrip("0").partition(".")[2])
    shown = f".{decimals}f"
    return kind(value, min=low, max=high, step=step, description=label, readout_format=shown)


def log_slider(
    value: float,
    low: float,
    high: float,
    factor: float = 2,
    *,
    label: str = "",
    whole: bool = False,
) -> widgets.ValueWidget:
    """A slider from `low` to `high` on which each step multiplies the value by `factor`.

    With `whole`, it shows the nearest integer, and `update` is given that.
    """
    if not (low > 0 and factor > 1):
        raise ValueError(f"low = {low}, factor = {factor}: need low > 0 and factor > 1")
    _check_range(value, low, high, factor)
    ends = {"min": math.log2(low), "max": math.log2(high), "step": math.log2(factor)}
    kind, shown = (_WholeLogSlider, ",.0f") if whole else (widgets.FloatLogSlider, ".3g")
    return kind(value, base=2, description=label, readout_format=shown, **ends)


def steps(value: float, options: Sequence[float], *, label: str = "") -> widgets.ValueWidget:
    """A slider that stops only at the given values, such as those that a sweep has covered."""
    if value not in options:
        raise ValueError(f"value = {value}: it must be one of the options, {list(options)}")
    return widgets.SelectionSlider(value=value, options=options, description=label)


def choice(options: Sequence[str], *, label: str = "") -> widgets.ValueWidget:
    """A menu that starts on its first option."""
    return widgets.Dropdown(options=options, description=label)


def _check_range(value: float, low: float, high: float, step: float) -> None:
    if not (low <= value <= high and step > 0):
        raise ValueError(
            f"value = {value}, low = {low}, high = {high}, step = {step}: "
            "need low <= value <= high and step > 0"
        )


def reading(control: widgets.ValueWidget) -> Any:
    """The value that a control shows."""
    if isinstance(control, _WholeLogSlider):
        return round(control.value)
    # A slider that reads 0.3 may hold 0.30000000000000004, which matters at a threshold.
    return float(f"{control.value:.12g}") if isinstance(control.value, float) else control.value


def stops(control: Any) -> list[Any]:
    """Every value that a hand can give the control, in order."""
    if hasattr(control, "options"):
        return list(control.options)
    if isinstance(control.value, bool):
        return [False, True]
    count = round((control.max - control.min) / control.step)
    positions = [round(control.min + control.step * i, 10) for i in range(count + 1)]
    return [control.base**at for at in positions] if hasattr(control, "base") else positions


class _WholeLogSlider(widgets.FloatLogSlider):
    """It is rounded only when read: a rounded value would pull the knob off its steps."""
