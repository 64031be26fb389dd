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
    """One model on the test rows. Each array has an entry for each test row, unless it says not.

    For a regression there are no `labels`, and `truth` is all 0.
    """

    units: Units
    wrong: Bools
    losses: Floats
    truth: Ints  # places in `labels`
    labels: list[Any]
    training_counts: Floats  # of each class, where the rows of one group share a weight of 1
    loss_matrix: Floats
    costs: Costs | None
    tolerance: float | None
    table: Fingerprint

    @property
    def largest_loss(self) -> float:
        """At least 1, which is the cost of missing a class that the table does not have."""
        return max(float(self.loss_matrix.max()), 1)

    def unit_losses(self, losses: Floats | None = None) -> Floats:
        """The average, in each test unit, of the model's losses or of these."""
        every_row = np.ones(len(self.wrong), bool)
        return self.units.averages(self.losses if losses is None else losses, every_row)

    def loss_of_guessing(self, g: int) -> float:
        """The test loss of always predicting the class in this place."""
        return float(self.unit_losses(self.loss_matrix[self.truth, g]).mean())


class Judge:
    """Says what a model's answers cost, on a table of classes or on a regression."""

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

    def losses(self, said: Any, tested: Bools) -> Floats:
        """The loss at each tested row, from the result of `judging.answers`."""
        if self._table.classes is None:
            return (np.abs(said - self._table.y[tested]) > self._tolerance).astype(float)
        return self._matrix[self._truth[tested], said]

    def trial(self, model: Any, units: Units, training: Bools, test: Bools) -> Trial:
        said = table_fits.separate_answers(model, self._table, test)
        losses = self.losses(said, test)
        weights = 1 / np.bincount(units.of_row)[units.of_row[training]]
        counts = np.bincount(self._truth[training], weights, len(self._labels))
        return Trial(
            units=units.among(test),
            wrong=losses > 0 if self._table.classes is None else said != self._truth[test],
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
    """Raises unless the two answered the same question about the same rows."""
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
