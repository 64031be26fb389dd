"""The sliders that many figures have."""

from ipywidgets import ValueWidget

from ... import live


def seed_slider(start: int = 0) -> ValueWidget:
    return live.slider(start, 0, 30)


def delta_slider() -> ValueWidget:
    return live.steps(0.05, (1e-6, 1e-4, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5), label="δ")


def count_slider(start: int, low: int, high: int) -> ValueWidget:
    """Whole numbers, ten steps to a factor of ten."""
    return live.log_slider(start, low, high, 10**0.1, whole=True)


def threshold_slider() -> ValueWidget:
    return live.slider(0.5, 0.05, 0.95, 0.05)
