"""The sliders and menus of a live figure. Use them through `live`."""

import math
import warnings
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets

_FARTHEST = 1e15  # From farther out, rounding would make every option equally near.


def slider(
    value: float, low: float, high: float, step: float = 1, *, label: str = ""
) -> widgets.ValueWidget:
    """A slider from `low` to `high`. Its values are integers if all four numbers are."""
    _check_range(value, low, high, step)
    whole = all(isinstance(number, Integral) for number in (value, low, high, step))
    kind = _IntSlider if whole else _FloatSlider
    decimals = len(f"{step:.6f}".rstrip("0").partition(".")[2])
    readout = f".{decimals}f"
    return kind(value, min=low, max=high, step=step, description=label, readout_format=readout)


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
    kind = _WholeLogSlider if whole else _LogSlider
    return kind(
        value,
        base=2,
        min=math.log2(low),
        max=math.log2(high),
        step=math.log2(factor),
        description=label,
        readout_format=",.0f" if whole else ".3g",
    )


def steps(value: float, options: Sequence[float], *, label: str = "") -> widgets.ValueWidget:
    """A slider that stops only at the given values, such as those that a sweep has covered."""
    if value not in options:
        raise ValueError(f"value = {value}: it must be one of the options, {list(options)}")
    return _Steps(value=value, options=options, description=label)


def choice(options: Sequence[str], *, label: str = "") -> widgets.ValueWidget:
    """A menu that starts on its first option."""
    return _Menu(options=options, description=label)


def any_of(
    value: Any, options: Mapping[str, Any], *, label: str, slides: bool = False
) -> widgets.ValueWidget:
    """A menu or a slider over any values, None among them, each shown by its name."""
    kind = _NamedSteps if slides else _Menu
    return kind(options=list(options.items()), value=value, description=label)


def _check_range(value: float, low: float, high: float, step: float) -> None:
    if not (low <= value <= high and step > 0):
        raise ValueError(
            f"value = {value}, low = {low}, high = {high}, step = {step}: "
            "need low <= value <= high and step > 0"
        )


def is_ours(control: widgets.ValueWidget) -> bool:
    """Return whether our own script shows this control. ipywidgets shows any other.

    It also shows a slider of ours that has no end, or whose format its author has changed.
    """
    if isinstance(control, _Menu | _Steps):
        return True
    if not isinstance(control, _Slider):
        return False
    has_ends = math.isfinite(control.max - control.min)
    return has_ends and control.readout_format == control._own_format


def reading(control: widgets.ValueWidget, value: Any = ...) -> Any:
    """Return what `update` is given for this value of the control, by default its present one."""
    value = control.value if value is ... else value
    if isinstance(control, _WholeLogSlider):
        return round(value)
    # A slider that reads 0.3 may hold 0.30000000000000004, which matters at a threshold.
    return float(f"{value:.12g}") if isinstance(value, float) else value


def stops(control: Any) -> list[Any]:
    """Return the values that a reader can move the control to, in order and all different."""
    if hasattr(control, "options"):
        return list(control.options)
    if isinstance(control.value, bool):
        return [False, True]
    if not hasattr(control, "step"):
        return [control.value]
    count = math.ceil((control.max - control.min) / control.step - 1e-7)
    places = [control.min + control.step * i for i in range(count)] + [control.max]
    if not hasattr(control, "base"):
        return [round(place, 10) for place in places]
    # On a logarithmic slider the places are exponents. Several may round to one whole number.
    by_reading = {}
    for exponent in places:
        value = control.base**exponent
        by_reading[reading(control, value)] = value
    return list(by_reading.values())


def move(control: widgets.ValueWidget, value: Any) -> None:
    """Move the control as near to the value as it can go, with no warning."""
    if isinstance(value, Real) and math.isnan(value):
        raise ValueError(f"{control.description or 'value'} = nan: it must be a number")
    stepped = isinstance(control, _Steps | _NamedSteps)
    if stepped and isinstance(value, Real) and value not in control._options_values:
        wanted = max(-_FARTHEST, min(float(value), _FARTHEST))
        numbers = [option for option in control._options_values if isinstance(option, Real)]
        value = min(numbers, key=lambda option: abs(float(option) - wanted), default=value)
    object.__setattr__(control, "value", value)  # `_Slider.__setattr__` would warn.


def warn_unless_at(control: widgets.ValueWidget, wanted: Any) -> None:
    """Warn if the control was to take a number, and has taken another."""
    are_numbers = isinstance(wanted, Real) and isinstance(control.value, Real)
    if are_numbers and not math.isclose(control.value, wanted, rel_tol=1e-9, abs_tol=1e-15):
        warnings.warn(
            f"{control.description or 'value'} = {float(wanted):g} is not on its slider: "
            f"it is now {reading(control):g}",
            stacklevel=3,
        )


class _Slider(widgets.ValueWidget):
    """A slider that warns if it cannot take a value. Those of ipywidgets silently take another."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._own_format = options.get("readout_format")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value":
            move(self, value)
            warn_unless_at(self, value)
        else:
            super().__setattr__(name, value)


class _IntSlider(_Slider, widgets.IntSlider):
    pass


class _FloatSlider(_Slider, widgets.FloatSlider):
    pass


class _LogSlider(_Slider, widgets.FloatLogSlider):
    pass


class _Steps(_Slider, widgets.SelectionSlider):
    pass


class _WholeLogSlider(_LogSlider):
    """Its value is rounded only by `reading`. Storing it rounded would move it off its steps."""


class _Menu(widgets.Dropdown):
    pass


class _NamedSteps(_Slider, _Menu):
    """A menu that is shown as a slider. The sliders of ipywidgets cannot hold None."""

    readout = True
