"""Reading what is written on a figure: its texts, its ticks and the names of its axes."""

import re
from itertools import combinations

import numpy as np
from pytest import approx

from slt_helpers.figures.style import INK

from .drawn import drawn

MAP = ("$x_1$", "$x_2$")  # the names of a map's axes
UNNAMED = ("", "")

_NUMBER = r"(∞|−?[\d,]+(?:\.\d+)?(?:×10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
_FIELD = r"\{(?::(\.\d[fg]))?\}"
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def number(written):
    """A written number, such as 1,200 or 3.1×10⁻⁵ or 10⁶, and the unit of its last digit."""
    if written == "∞":
        return np.inf, 0
    written = re.sub("^10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1×10", written)
    digits, _, power = written.translate(_PLAIN).partition("×10")
    scale = 10.0 ** int(power or 0)
    return float(digits) * scale, 0.1 ** len(digits.partition(".")[2]) * scale


def labels(ax):
    """The artists of the visible texts, in and around the axes."""
    return [label for label in ax.texts if label.get_visible() and label.get_text()]


def texts(ax):
    """The colour of each visible text: for checking all that is said, or what is not."""
    return {label.get_text(): label.get_color() for label in labels(ax)}


def _find(among, words):
    """The one label that has these words, and the number written in each of their fields."""
    pattern = _NUMBER.join(re.escape(part) for part in re.split(_FIELD, words)[::2])
    found = [label for label in among if re.fullmatch(pattern, label.get_text())]
    assert len(found) == 1, f"{words!r} is not once in {[label.get_text() for label in among]}"
    return found[0], re.fullmatch(pattern, found[0].get_text()).groups()


def assert_says(ax, colour, words, *values, slack=1e-9):
    """One text of this colour has these words, with a value in each field.

    In {} the value is correctly rounded to the digits shown, give or take `slack`, unless it is
    an `approx`, which has its own tolerance. In {:.2f} or {:.3g} it is rounded just so.
    """
    label, numbers = _find([each for each in labels(ax) if each.get_color() == colour], words)
    for written, rounding, value in zip(numbers, re.findall(_FIELD, words), values, strict=True):
        read, unit = number(written)
        if rounding:
            value = float(format(value, rounding))
        elif not hasattr(value, "expected"):
            value = approx(value, abs=unit / 2 + slack)
        assert read == value, label.get_text()


def place_of(ax, words):
    """The position of the one text that has these words, with any number in each field."""
    label, _ = _find(labels(ax), words)
    return np.array(label.get_position())


def class_names(live):
    """The name that the legend gives to each colour of marker."""
    legends = live.figure.legends
    return {each.legend_handles[0].get_color(): each.get_texts()[0].get_text() for each in legends}


def axis_names(live):
    """For each panel, the names shown on its x and y axes."""

    def name(axis):
        shown = axis.axes.axison and all(a.get_visible() for a in (axis.axes, axis, axis.label))
        return axis.get_label_text() if shown else ""

    return [(name(ax.xaxis), name(ax.yaxis)) for ax in live.figure.axes]


def tick_names(axis):
    """What is written at each of an axis's ticks, by its place."""
    names = [label.get_text() for label in axis.get_ticklabels()]
    return dict(zip(axis.get_ticklocs(), names, strict=True))


def ticks(axis):
    """The places of an axis's ticks, and the numbers written at them."""
    return np.array([(place, number(name)[0]) for place, name in tick_names(axis).items()]).T


def assert_logarithmic(*axes):
    """Each axis, such as `ax.xaxis`, is logarithmic, and its ticks say where they are."""
    for axis in axes:
        places, written = ticks(axis)
        assert axis.get_scale() == "log" and len(places) >= 2 and written == approx(places)


def ruled_view(ax, data):
    """The limits of x and of y under rulers, whose ticks must be true to the transform `data`."""
    to_axes = data - ax.transAxes
    to_data = to_axes.inverted()
    numbers = [label for label in labels(ax) if re.fullmatch(_NUMBER, label.get_text())]
    along_x = [label for label in numbers if label.get_horizontalalignment() == "center"]
    along_y = [label for label in numbers if label not in along_x]
    assert len(along_x) >= 2 and (len(along_y) >= 2 or not ax.get_ylabel())
    assert all(label.get_horizontalalignment() == "right" for label in along_y)
    for axis, marker, along in (0, 3, along_x), (1, 0, along_y):
        values = [number(label.get_text())[0] for label in along]
        places = [to_axes.transform([value, value])[axis] for value in values]
        for label, value, place in zip(along, values, places, strict=True):
            assert label.get_position()[axis] == approx(place)
            assert to_data.transform(label.get_position())[axis] == approx(value, abs=1e-9)
        assert drawn(ax, INK, marker=marker)[:, axis] == approx(places)
    return to_data.transform([[0, 0], [1, 1]]).T


def list_collisions_on_axes(figure):
    """The pairs that overlap among the names of the axes, their ticks' numbers and other labels."""
    shown = []
    for ax in figure.axes:
        shown += ax.texts
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
            shown += [axis.label, *(tick.label1 for tick in ticks)]
    # A text's box is higher than its letters.
    shown = [text for text in shown if text.get_visible() and text.get_text()]
    boxes = {text: text.get_window_extent().padded(0, -2) for text in shown}
    pairs = combinations(shown, 2)
    return [(a.get_text(), b.get_text()) for a, b in pairs if boxes[a].overlaps(boxes[b])]
