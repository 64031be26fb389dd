"""Time a frame in the kernel: from a control's new value to its drawing commands."""

import io
import random
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from statistics import median
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from slt_helpers import figures
from slt_helpers.live._controls import stops

from . import baseline

MOST_MOVES = 15  # of one control


def milliseconds(work: Callable[[], object]) -> float:
    """Call `work`, and return how long it took."""
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def first_moves(names: Iterable[str]) -> tuple[float, dict[tuple[str, str], list[float]]]:
    """Time every slider and menu of the figures that have these names in the catalog.

    Returns the baseline's median time, and the times of the moves of each (figure, control).
    Every move is the first to its setting. For each control the figure is built again from
    empty caches, so that no control profits from work that was done for another.

    The baseline runs between controls at k near 15. It is slower at larger k.
    """
    plt.switch_backend("agg")
    _draw_baseline(15)
    shuffle = random.Random(0)
    baseline_times = []
    times = {}
    for name in names:
        build = figures.catalog()[name]
        controls = build().controls
        for label in controls:
            values = _new_values(controls[label])
            if not values:  # Points to drag have no stops.
                continue
            shuffle.shuffle(values)
            baseline_times.append(milliseconds(partial(_draw_baseline, shuffle.randint(10, 20))))
            _empty_caches()
            control = build().controls[label]
            moves = [partial(setattr, control, "value", value) for value in values]
            times[name, label] = [milliseconds(move) for move in moves]
    return median(baseline_times), times


def _draw_baseline(k: int) -> None:
    figure = baseline.draw(k)
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def _new_values(control: Any) -> list[Any]:
    """Return stops of the control other than its present one, spread over its whole range."""
    every = stops(control)
    if len(every) < 2:
        return []
    others = [value for value in every if value != control.value]
    chosen = np.unique(np.linspace(0, len(others) - 1, MOST_MOVES).astype(int))
    return [others[i] for i in chosen]


def _empty_caches() -> None:
    """Empty every `functools` cache that is at the top level of a module of `slt_helpers`."""
    for name, module in list(sys.modules.items()):
        if name.startswith("slt_helpers."):
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()
