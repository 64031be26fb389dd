"""Training and held-out error of k-NN for every k, as in Figure 2.4."""

import numpy as np
from matplotlib.figure import Figure

from ..._numerics.checks import Floats, Ints
from ..style import BLUE, INK, ORANGE
from .bars import segments
from .parts import area, line, panel
from .text import heading, label


class ErrorCurves:
    """Error against degrees of freedom N/k, with k along the top."""

    def __init__(self, figure: Figure, largest_N: int, highest: float, held_out: str) -> None:
        self.ax = ax = panel(figure, 5.1, 3.8, top=3.55)
        self._held_out = held_out
        ax.set(xscale="log", xlim=(0.85, 1.15 * largest_N), ylim=(-0.01, highest))
        ticks = [tick for tick in (1, 3, 10, 30, 100, 300, 1000) if tick <= largest_N]
        ticks = [tick for tick in ticks if largest_N < 1000 or tick % 3]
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
        self._band = area(ax, color=ORANGE, alpha=0.3, linewidth=0)
        self._cursor = line(ax, ":", color=INK, linewidth=1.5, transform=top)
        self._curves = line(ax, color=BLUE, linewidth=1.8), line(ax, color=ORANGE, linewidth=1.4)
        self._dots = [
            line(ax, shape, color=colour, markersize=8, markeredgecolor="white")
            for shape, colour in (("D", BLUE), ("v", ORANGE))
        ]
        self._squares = [
            line(ax, "s", color=colour, markersize=6.5, markeredgecolor=INK, mew=0.8)
            for colour in (BLUE, ORANGE)
        ]
        self._texts = heading(ax, line=1.9, color=BLUE), heading(ax, line=0.95, color=ORANGE)

    def show(self, N: int, k: int, training: Floats, held_out: Floats, m: int | None) -> None:
        """Errors for k = 1, 2, ...; if measured on m test points, with two standard errors."""
        freedom = N / np.arange(1, len(training) + 1)
        names = "◆ training", f"▼ {self._held_out}"
        for i, errors in enumerate((training, held_out)):
            self._curves[i].set_data(freedom, errors)
            self._dots[i].set_data([N / k], [errors[k - 1]])
            self._texts[i].set_text(f"{names[i]} error {errors[k - 1]:.3f}")
        if m:
            margin = 2 * np.sqrt(held_out * (1 - held_out) / m)
            edges = np.r_[held_out - margin, (held_out + margin)[::-1]]
            self._band.set_xy(np.column_stack([np.r_[freedom, freedom[::-1]], edges]))
        self._cursor.set_data([N / k] * 2, [0, 1])
        shown = self._ks <= len(training)
        self._k_ticks.set_data(*segments(N / self._ks[shown, np.newaxis], [1, 1.015]))
        for text, tick, visible in zip(self._k_labels, self._ks, shown, strict=True):
            text.set(x=N / tick, visible=visible)

    def show_least_squares(self, training: float, held_out: float) -> None:
        for square, error in zip(self._squares, (training, held_out), strict=True):
            square.set_data([3], [error])


def error_rates(averages: Floats, y: Ints, threshold: float) -> Floats:
    """The error rate of each column of averages."""
    wrong = (averages > threshold) != y.astype(bool)[:, np.newaxis]
    return wrong.view(np.uint8).sum(axis=0, dtype=np.uint16) / len(y)  # y is at most 10,000 long
