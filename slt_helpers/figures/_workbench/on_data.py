"""Any learner on any table: along one of its settings, and along the size of the sample."""

from dataclasses import replace
from typing import Any

from ... import live
from .bench import Bench, Outcome
from .layout import workbench_figure
from .problems import Split, problem
from .vary import Varied, Vary

_MOST_MIXTURE_POINTS = 3000  # on a learning curve


def _sample_sizes(largest: int) -> list[int]:
    """Return the sizes on a learning curve: some of 10, 20, 50, 100, ..., and then `largest`."""
    sizes = []
    for power in range(1, 6):
        for step in (1, 2, 5):
            N = step * 10**power
            if largest / 500 <= N < largest / 1.3:  # neither tiny, nor crowding the last
                sizes.append(N)
    return [*sizes, largest]


def explore(
    learner: Any,
    X: Any = None,
    y: Any = None,
    vary: Vary = None,
    *,
    task: str | None = None,
    fraction: float = 0.25,
    seed: int = 0,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    test: Any = None,
) -> live.LiveFigure:
    """Any learner's fit, beside its training and test error along the first key of `vary`.

    learner  anything with `fit` and `predict`. It is copied, and never changed.
    X, y     arrays or data frames. The rows on which `selection.certify` will test are left out.
             A `fraction` of the others, picked by the `seed`, is held out to test on here.
             With no data, it is the book's mixture, where the true risk is known.
    vary     the name of each setting to move, and its values: {"k": [1, 3, 9]}, or for a
             pipeline {"svc__C": [0.1, 1, 10]}
    task     "classification" or "regression", if it should not be guessed

    `groups`, `time`, `independent` and `test` are those that you will give to `selection.certify`.
    docs/workbench.md has the details and the limits.
    """
    varied = Varied(learner, vary)
    split = Split(fraction, seed, groups, time, independent, test)
    data = problem(varied.learner, X, y, task, split)
    bench = Bench(varied, data.measure, table=data.whole_table, notes=data.notes)
    along = f" for each value of {bench.along}" if bench.along else ""
    what = f"The {data.subject.kind.what} of {varied.title}"
    alt = f"{what}, beside its training and test error{along}."
    return workbench_figure(bench, data.subject.view, data.curves(), data.numbers, alt)


def learning_curve(
    learner: Any,
    X: Any = None,
    y: Any = None,
    vary: Vary = None,
    *,
    task: str | None = None,
    fraction: float = 0.25,
    seed: int = 0,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    test: Any = None,
) -> live.LiveFigure:
    """Chapter 15's question for any learner: how do its errors change as the sample grows?

    The arguments are those of `explore`. Each sample extends the one before, up to 3,000 points of
    the mixture or all of your training rows, and every fit has the same test.
    """
    varied = Varied(learner, vary)
    split = Split(fraction, seed, groups, time, independent, test)
    data = problem(varied.learner, X, y, task, split, N=_MOST_MIXTURE_POINTS)
    order = data.training if X is None else data.training_order(seed)
    sizes = _sample_sizes(len(order))

    def measure(learner: Any, N: int) -> Outcome:
        return data.measure(learner, order[:N])

    own = {"N": live.steps(sizes[-1], sizes, label="N")}
    bench = Bench(varied, measure, own, along="N", table=data.whole_table, notes=data.notes)
    return workbench_figure(
        bench,
        data.subject.view,
        replace(data.curves(), x_name="training points, N"),
        data.numbers,
        f"The {data.subject.kind.what} of {varied.title}, beside its training and test error "
        "as the number of training points grows.",
    )
