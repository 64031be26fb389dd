"""Training error beside held-out error or risk: for k-NN as in Figure 2.4, and for any learner."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._input.checks import Floats, Ints
from ..style import BLUE, INK, ORANGE, PURPLE
from .bars import segments
from .maps import sample
from .parts import line, panel
from .text import label
from .traces import Trace, Traces


class ErrorCurves:
    """Training and held-out error against the degrees of freedom N/k, with k along the top.

    `highest` is the top of the y axis, and `held_out` names the second curve, as "test".
    """

    def __init__(self, figure: Figure, largest_N: int, highest: float, held_out: str) -> None:
        ax = panel(figure, 5.1, 3.8, top=3.55)
        self.ax = ax
        ax.set(xscale="log", xlim=(0.85, 1.15 * largest_N), ylim=(-0.01, highest))
        ticks = [1, 3, 10, 30, 100, 300] if largest_N < 1000 else [1, 10, 100, 1000]
        ticks = [tick for tick in ticks if tick <= largest_N]
        ax.set_xticks(ticks, [str(tick) for tick in ticks])
        ax.set(xlabel="degrees of freedom $N/k$", ylabel="error rate")
        ax.minorticks_off()
        ax.spines["top"].set_visible(True)
        top = ax.get_xaxis_transform()
        label(ax, -0.07, 1.03, "k", transform=ax.transAxes, ha="right")
        self._ks = np.array([1, 3, 7, 15, 45, 151] if largest_N < 1000 else [1, 7, 45, 151])
        self._k_labels = [
            label(ax, 1, 1.03, str(k), transform=top, ha="center", size=12) for k in self._ks
        ]
        self._k_ticks = line(ax, color=INK, linewidth=0.8, transform=top, clip_on=False)
        looks = Trace("training error", BLUE, "D"), Trace(f"{held_out} error", ORANGE, "v")
        self._traces = Traces(ax, looks)
        self._squares = [
            line(ax, "s", color=colour, markersize=6.5, markeredgecolor=INK, mew=0.8)
            for colour in (BLUE, ORANGE)
        ]

    def show(self, N: int, k: int, training: Floats, held_out: Floats, m: int | None) -> None:
        """Draw the errors for k = 1, 2, ..., and mark this k.

        If the held-out errors come from m test points, add a band of two standard errors.
        """
        freedom = N / np.arange(1, len(training) + 1)
        band = None
        if m:
            margin = 2 * np.sqrt(held_out * (1 - held_out) / m)
            band = (held_out - margin, held_out + margin)
        self._traces.show(freedom, np.array([training, held_out]), k - 1, band)
        self._traces.say([f"{errors[k - 1]:.3f}" for errors in (training, held_out)])
        shown = self._ks <= len(training)
        self._k_ticks.set_data(*segments(N / self._ks[shown, np.newaxis], [1, 1.015]))
        for text, tick, visible in zip(self._k_labels, self._ks, shown, strict=True):
            text.set(x=N / tick, visible=visible)

    def show_least_squares(self, training: float, held_out: float) -> None:
        """Mark the two errors of least squares, which has 3 degrees of freedom in the plane."""
        for square, error in zip(self._squares, (training, held_out), strict=True):
            square.set_data([3], [error])


def training_and_risk(ax: Axes, x: float, below: float) -> Traces:
    """Draw the mixture's Bayes error, and return empty curves for training error and risk.

    The line's label starts at `x`, and is `below` it by so much.
    """
    bayes = sample().mixture.bayes_error()
    ax.axhline(bayes, color=PURPLE, linewidth=1.2)
    label(ax, x, bayes - below, "Bayes error", color=PURPLE, size=12)
    return Traces(ax, (Trace("training error", BLUE, "D"), Trace("true risk", ORANGE, "v")))


def error_rates(averages: Floats, y: Ints, threshold: float) -> Floats:
    """Return the error rate of each column of averages, saying 1 above the threshold."""
    wrong = (averages > threshold) != y.astype(bool)[:, np.newaxis]
    # Narrow integers are summed faster. They suffice, since y is at most 10,000 long.
    return wrong.view(np.uint8).sum(axis=0, dtype=np.uint16) / len(y)
