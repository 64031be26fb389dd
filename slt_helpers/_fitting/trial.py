"""What happened on the test rows, kept for a certificate and for comparing two of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._input.checks import Bools, Floats, Ints
from .._input.costs import Costs, loss_matrix
from .._input.dependence.columns import Fingerprint
from .._input.splitting import Units
from . import table_fits
from .tables import Table


@dataclass(frozen=True, eq=False)
class Trial:
    """The results of one model on the test rows.

    `wrong`, `losses` and `truth` have an entry for each test row. For a regression, `labels` is
    empty and `truth` is all 0.
    """

    units: Units
    wrong: Bools
    losses: Floats
    truth: Ints  # the index of each row's class in `labels`
    labels: list[Any]
    training_counts: Floats  # of each class, where the rows of one group share a weight of 1
    loss_matrix: Floats
    costs: Costs | None
    tolerance: float | None
    table: Fingerprint

    @property
    def largest_loss(self) -> float:
        """The largest possible loss. It is at least 1, the cost of missing a class not yet seen."""
        return max(float(self.loss_matrix.max()), 1)

    def unit_losses(self, losses: Floats | None = None) -> Floats:
        """Return the average of `losses` in each test unit. By default they are the model's own."""
        every_row = np.ones(len(self.wrong), bool)
        return self.units.averages(self.losses if losses is None else losses, every_row)

    def loss_of_guessing(self, g: int) -> float:
        """Return the test loss of always predicting the class `labels[g]`."""
        return float(self.unit_losses(self.loss_matrix[self.truth, g]).mean())


class Judge:
    """Computes the losses of a model's predictions, for a classification or a regression."""

    def __init__(self, table: Table, costs: Costs | None, tolerance: float | None) -> None:
        self._table = table
        self._costs = costs
        self._tolerance = tolerance
        if table.classes is not None:
            self._labels = table.classes.tolist()
            self._truth = np.searchsorted(table.classes, table.y)
            self._matrix = loss_matrix(costs, table.classes)
        elif costs is None:
            self._labels = []
            self._truth = np.zeros(len(table.y), np.int64)
            self._matrix = np.array([[0.0, 1.0]])
        else:
            raise ValueError("costs are for classes, and tolerance is for a regression: give one")

    def losses(self, predicted: Any, tested: Bools) -> Floats:
        """Return the loss at each tested row. `predicted` comes from `table_fits.answers`."""
        if self._table.classes is None:
            return (np.abs(predicted - self._table.y[tested]) > self._tolerance).astype(float)
        return self._matrix[self._truth[tested], predicted]

    def trial(self, model: Any, units: Units, training: Bools, test: Bools) -> Trial:
        """Test a fitted model on the `test` rows, and return the results."""
        predicted = table_fits.separate_answers(model, self._table, test)
        losses = self.losses(predicted, test)
        is_regression = self._table.classes is None
        wrong = losses > 0 if is_regression else predicted != self._truth[test]
        unit_sizes = np.bincount(units.of_row)
        weights = 1 / unit_sizes[units.of_row[training]]
        counts = np.bincount(self._truth[training], weights, len(self._labels))
        return Trial(
            units=units.among(test),
            wrong=wrong,
            losses=losses,
            truth=self._truth[test],
            labels=self._labels,
            training_counts=counts.astype(float),
            loss_matrix=self._matrix,
            costs=self._costs,
            tolerance=self._tolerance,
            table=self._table.columns.fingerprint(),
        )


def require_same_test(a: Trial, b: Trial) -> None:
    """Refuse two trials that differ in their test rows, labels or loss, or that run in time."""
    if a.table.labels != b.table.labels:
        raise ValueError(
            "these certificates have different labels in their rows: they are for two different "
            "columns y, or one table was sorted or changed. Certify both on one table and one y"
        )
    if a.table.is_reordering_of(b.table):
        raise ValueError(
            "these certificates are from tables whose rows are in different orders, so their test "
            "rows differ: certify both on one table"
        )
    if a.tolerance != b.tolerance:
        raise ValueError(
            f"these certificates have tolerance = {a.tolerance} and {b.tolerance}, so they count "
            "different errors: give both the same"
        )
    if not np.array_equal(a.loss_matrix, b.loss_matrix):
        raise ValueError("these certificates have different costs: give both the same")
    if a.units.time is not None or b.units.time is not None:
        raise ValueError(
            "rows that run in time are not independent, so no test can say which model will be "
            "better in future. On the latest rows, A's average loss was "
            f"{a.unit_losses().mean():.3g} and B's was {b.unit_losses().mean():.3g}"
        )
    if a.units.grouped != b.units.grouped or not np.array_equal(a.units.of_row, b.units.of_row):
        raise ValueError("these certificates have different groups: give both the same")
