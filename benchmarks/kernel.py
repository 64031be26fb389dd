"""Time a frame in the kernel: from a control's new value to its drawing commands."""

import io
import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import matplotlib.pyplot as plt
import numpy as np

from slt_helpers import figures
from slt_helpers.live._controls import stops

from . import baseline

STEPS = 15


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def _baseline_frame(k: int) -> None:
    figure = baseline.draw(k)
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def frames() -> tuple[float, dict[tuple[str, str], list[float]]]:
    """The baseline's median time, and each control's times on values that it has not visited.

    The values are spread over the control's whole range and come in random order. The
    baseline runs between controls at k near 15; it is slower at larger k.
    """
    plt.switch_backend("agg")
    _baseline_frame(15)
    shuffle = random.Random(0)
    usual = []
    times = {}
    for name, build in figures.catalog().items():
        live = build()
        for label, control in live.controls.items():
            if len(stops(control)) < 2:  # points have no stops
                continue
            usual.append(milliseconds(partial(_baseline_frame, shuffle.randint(10, 20))))
            fresh = [value for value in stops(control) if value != control.value]
            spread = np.unique(np.linspace(0, len(fresh) - 1, STEPS).astype(int))
            values = shuffle.sample([fresh[i] for i in spread], len(spread))
            times[name, label] = [
                milliseconds(partial(setattr, control, "value", v)) for v in values
            ]
            live.reset()
    return median(usual), times
