"""Code written against release 0.1.0 keeps working: its names, arguments, flags and figures."""

import json
from pathlib import Path

import pytest
from pytest import approx

from slt_helpers import datasets, figures, linear, neighbors, penalized, smoothing, trees

from . import surface

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("module", RELEASED["modules"])
def test_names_and_arguments(module):
    now = surface.module_names(module)
    for name, then in RELEASED["modules"][module].items():
        assert name in now
        if isinstance(then, list):  # a new argument comes after the old ones, and has a default
            assert now[name][: len(then)] == then, name
            assert all(len(new.split()) > 2 for new in now[name][len(then) :]), name
        elif then is not None:
            assert now[name] == then, name


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_commands_and_flags(command):
    then, now = RELEASED["commands"][command], surface.flags()[command]
    assert {flag: now.get(flag) for flag in then} == then
    assert not any(required for flag, (required, _) in now.items() if flag not in then)


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASED["figures"])
def test_controls_and_numbers(name):
    then, now = RELEASED["figures"][name], surface.controls_and_numbers(figures.catalog()[name]())
    for control, (value, reach) in then["controls"].items():
        assert now["controls"][control] == [approx(value), approx(reach)]
    assert set(then["buttons"]) <= set(now["buttons"])
    assert {n: now["numbers"].get(n) for n in then["numbers"]} == approx(then["numbers"], rel=1e-3)


def test_the_attributes_that_no_signature_shows():
    data = datasets.esl_mixture()
    for learner, names in [
        (linear.LeastSquares(), "intercept coefficients rank"),
        (neighbors.KNN(3), "k metric"),
        (penalized.Ridge(1), "penalty coefficients"),
        (penalized.Lasso(1), "penalty coefficients"),
        (penalized.Logistic(), "penalty coefficients"),
        (smoothing.KernelRegression(1), "bandwidth"),
        (smoothing.SmoothingSpline(1), "penalty"),
        (trees.Tree([(0, 0)], 1), "questions splits classes root"),
    ]:
        assert set(names.split()) <= set(dir(learner.fit(data.X[:, 0], data.y)))
    assert {"centres", "variance", "prior"} <= set(dir(data.mixture))
    assert {"controls", "numbers", "frame", "figure", "alt", "widget"} <= set(
        dir(figures.outlier())
    )
