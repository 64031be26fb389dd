"""Fits are made once, and slow ones can be watched and stopped."""

import threading
import time
import warnings
from typing import ClassVar

import numpy as np
import pytest
from playwright.sync_api import expect

from slt_helpers import figures
from slt_helpers.figures._workbench import bench

from ..live.test_browser import page  # noqa: F401 (a fixture)
from ..live.test_view import ask_ahead, say
from ..support import jupyterlab

X = np.random.default_rng(0).normal(size=(40, 2))
Y = np.where(X[:, 0] > 0, "right", "left")

ENDLESS = """import os
from slt_helpers import figures
class Waits:
    cut, mood = 0, "quick"
    def fit(self, X, y):
        while self.mood == "slow" and self.cut == 1 and not os.path.exists("go"):
            pass
    def predict(self, X):
        return X[:, 1] > self.cut
figures.explore(Waits(), vary={"cut": [0, 1], "mood": ["quick", "slow"]})"""


class Waits:
    fits: ClassVar[list] = []
    go = threading.Event()
    cut, mood = 0, "quick"

    def fit(self, X, y):
        self.fits.append((self.cut, self.mood))
        if self.mood == "interrupted" and self.cut == 1 and not self.go.is_set():
            raise KeyboardInterrupt
        while self.mood == "slow" and self.cut == 1 and not self.go.is_set():
            time.sleep(0.001)

    def predict(self, X):
        return np.where(X[:, 0] > self.cut, "right", "left")


@pytest.fixture
def live(monkeypatch):
    monkeypatch.setattr(bench, "_QUICK", np.inf)  # On a busy machine any picture may seem slow.
    Waits.fits.clear()
    Waits.go.clear()
    moods = ["quick", "slow", "interrupted"]
    yield figures.explore(Waits(), X, Y, {"cut": [0, 1, 2], "mood": moods})
    Waits.go.set()


def ask_until(live, done):
    for _ in range(3000):
        say(live, moves={})
        if done():
            return live._view.shown["unfinished"]
        time.sleep(0.01)
    pytest.fail(f"still waiting at {live}")


def test_a_setting_is_fitted_once_and_never_for_drawing_ahead(live):
    assert ask_ahead(live, "mood", 1)["frames"] == [None]
    Waits.go.set()
    for setting in {"cut": 2}, {"mood": "slow"}, {"cut": 1}, {"mood": "quick"}, {"mood": "slow"}:
        live.set(**setting)
    assert sorted(Waits.fits) == [(cut, mood) for cut in (0, 1, 2) for mood in ("quick", "slow")]
    assert "mood = quick" in ask_ahead(live, "mood", 0)["frames"][0]["text"]


def test_a_hand_sees_the_work_arrive_stops_an_endless_fit_and_goes_on(live):
    say(live, moves={"mood": 1})
    assert ask_until(live, lambda: (1, "slow") in Waits.fits) == {"done": 0.5, "stopped": False}
    assert live.numbers["test_error"] == 0
    say(live, stop=True)
    live._thread.join(30)
    say(live, moves={})
    assert not live._thread.is_alive() and live._view.shown["unfinished"]["stopped"]
    Waits.go.set()
    say(live, stop=False)
    ask_until(live, lambda: not live._view.shown["unfinished"])
    assert [cut for cut, mood in Waits.fits if mood == "slow"] == [0, 1, 1, 2]


def test_a_fit_that_the_hand_has_left_can_be_stopped_and_holds_nothing_up(live):
    before = live._view.shown["frame"]
    say(live, moves={"mood": 1, "cut": 1})
    assert np.isnan(live.numbers["test_error"])
    say(live, reset=True)
    assert live._view.shown["frame"] == before and not live._view.shown["unfinished"]["stopped"]
    assert ask_ahead(live, "cut", 2)["frames"] == [None]
    say(live, stop=True)
    live._thread.join(30)
    assert not live._view.shown["unfinished"] and ask_ahead(live, "cut", 2)["frames"][0]


def test_the_curve_in_sight_is_never_forgotten(live, monkeypatch):
    monkeypatch.setattr(bench, "_MOST_KEPT", 5)
    Waits.go.set()
    for mood in "slow", "quick", "interrupted", "slow":
        live.set(mood=mood)
        assert all(live._work.row(live._readings())) and len(live._work._outcomes) == 5


def test_interrupt_keeps_what_was_fitted(live):
    with pytest.raises(KeyboardInterrupt):
        live.set(mood="interrupted")
    assert live._view.shown["unfinished"]["stopped"] and "interrupted" in repr(live)
    Waits.go.set()
    live.set()
    assert [cut for cut, mood in Waits.fits if mood == "interrupted"] == [0, 1, 1, 2]


def test_a_learners_warning_is_shown_once():
    class Warns(Waits):
        def fit(self, X, y):
            warnings.warn("it did not converge", stacklevel=1)

    with pytest.warns(UserWarning, match="converge") as caught:
        figures.explore(Warns(), X, Y, {"cut": [0, 1, 2]})
    assert len(caught) == 1


def test_in_jupyterlab(page, tmp_path):  # noqa: F811
    jupyterlab.run_cells(page, tmp_path / "slow.ipynb", [ENDLESS])
    output = jupyterlab.outputs(page).first
    output.get_by_role("combobox", name="mood").select_option("slow")
    expect(output.get_by_role("progressbar")).to_have_attribute("value", "0.6666666666666667")
    output.get_by_role("button", name="Stop fitting").click()
    go_on = output.get_by_role("button", name="Go on fitting")
    expect(go_on).to_be_visible()
    (tmp_path / "go").touch()
    go_on.click()
    expect(output.locator(".live-work")).to_be_hidden()
    output.locator("[data-held=cut]").wait_for()
    jupyterlab.handle(output, "cut").press("ArrowRight")
    expect(output.locator(".live-numbers")).to_contain_text(
        "cut = 1, mood = slow | training_error = 0."
    )
