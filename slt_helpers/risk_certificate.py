"""From one model's answers on the test rows to a statement about its risk (chapter 12).

`selection.certify` calls this, and `Certificate` is also in `selection`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import bounds
from ._fitting.trial import Trial
from ._input.checks import Bools, Floats
from ._input.sentences import Sentence, counted, percent, rounded_up, some


def risk_bound(trial: Trial, delta: float) -> float:
    """An upper bound on the expected loss of a new unit, which holds with probability 1 − δ.

    A unit is a row or a group. A group counts once, with the average loss of its rows.
    """
    if trial.units.time is not None:
        # Rows in time order are not independent, so the test rows give no bound on later ones.
        return trial.largest_loss
    losses = trial.unit_losses()
    if not trial.units.grouped and trial.costs is None:
        # Each loss is 0 or 1, so their sum is binomial and the exact bound applies.
        return float(bounds.clopper_pearson(losses.sum(), len(losses), delta))
    loss_range = (0, trial.largest_loss)
    return float(bounds.from_losses(bounds.chernoff, losses, delta, loss_range=loss_range))


def class_bounds(trial: Trial, delta: float) -> dict[Any, float]:
    """For each class, an upper bound on its error rate. All hold at once, with probability 1 − δ.

    With groups, that is the class's expected error rate in a new group that has the class.
    δ is shared among the classes of the training part, which are fixed before the test.
    """
    found = {}
    for g, label in enumerate(trial.labels):
        in_class = trial.truth == g
        if trial.units.time is not None or not trial.training_counts[g] or not in_class.any():
            found[label] = 1.0
            continue
        level = delta / np.count_nonzero(trial.training_counts)
        rates = trial.units.averages(trial.wrong[in_class], in_class)
        bound = bounds.chernoff if trial.units.grouped else bounds.clopper_pearson
        found[label] = float(bounds.from_losses(bound, rates, level))
    return found


@dataclass(frozen=True, repr=False, eq=False)
class Certificate(Sentence):
    """With probability at least 1 − δ over the sample, the risk of `model` is at most `bound`.

    `model` is the candidate called `name`, fitted to the training part alone. `test` marks the n
    test rows. `wrong` says where it errs among them, and `errors` how often. `by_class` bounds
    the error rate of each class. docs/workbench.md describes every attribute.
    """

    name: Any
    model: Any
    bound: float
    by_class: dict[Any, float]
    delta: float
    test: Bools
    scores: dict[Any, float]
    repeated: int
    cautions: tuple[str, ...]
    _trial: Trial

    @property
    def wrong(self) -> Bools:
        return self._trial.wrong

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    @property
    def n(self) -> int:
        return len(self.wrong)

    @property
    def tolerance(self) -> float | None:
        return self._trial.tolerance

    @property
    def losses(self) -> Floats:
        """The loss of each test row, or with groups, the average loss of each test group."""
        return self._trial.unit_losses()

    def _words(self) -> str:
        claim = self._report() if self._trial.units.time is not None else self._guarantee()
        lines = [claim]
        if self._trial.labels:
            lines.append(" ".join([self._beside_guessing(), *self._about_classes()]))
        lines += [f"Caution: {caution}" for caution in self.cautions]
        return "\n".join(lines)

    def _count(self, rows: str) -> str:
        rule = "" if self.tolerance is None else f" (misses by more than {self.tolerance:g})"
        return (
            f"The chosen model ({self.name}) made {counted(self.errors, 'error')}{rule} on {rows}"
        )

    def _guarantee(self) -> str:
        trial = self._trial
        unit = "group" if trial.units.grouped else "row"
        evidence = self._count(f"{self.n:,} test rows")
        if trial.units.grouped:
            evidence += f" from {counted(trial.units.count, 'group')}"
        if trial.costs is not None:
            evidence += f", a cost of {self._amount(self.losses.mean())} a row"
        elif trial.units.grouped:
            evidence += f", an error rate of {self._amount(self.losses.mean())}"
        if trial.units.grouped:
            evidence += " when averaged over the groups"

        if trial.costs is None:
            claim = "expected error rate in a new group" if trial.units.grouped else "risk"
            top = percent(self.bound, np.ceil)
        else:
            claim = "expected cost a row" + (" in a new group" if trial.units.grouped else "")
            top = rounded_up(self.bound)
        is_binomial = trial.costs is None and not trial.units.grouped
        return (
            f"{evidence}, so with {percent(1 - self.delta)} confidence its {claim} is at most "
            f"{top} ({'Clopper-Pearson' if is_binomial else 'Chernoff'}), assuming that the "
            f"{unit}s are independent draws from the population on which it will be used, and that "
            "the test rows were picked at random and played no part in making or choosing it."
        )

    def _report(self) -> str:
        measure = "error rate" if self._trial.costs is None else "cost a row"
        if self._trial.units.grouped:
            measure += ", averaged over the groups,"
        return (
            f"{self._count(f'the latest {self.n:,} rows')}, after training on earlier ones. Its "
            f"{measure} there was {self._amount(self.losses.mean())}. Nothing is guaranteed about "
            "the future: rows that run in time are not independent, and later ones may differ."
        )

    def _beside_guessing(self) -> str:
        trial = self._trial
        commonest = int(trial.training_counts.argmax())
        cheapest = int((trial.training_counts @ trial.loss_matrix).argmin())
        guessing = trial.loss_of_guessing(commonest)
        verb = "has an error rate of" if trial.costs is None else "costs"
        same = "averaged over the same groups" if trial.units.grouped else "on the same rows"
        text = (
            f"Always guessing the commonest class, {trial.labels[commonest]!r}, {verb} "
            f"{self._amount(guessing)} {same}, against the model's "
            f"{self._amount(self.losses.mean())}."
        )
        if cheapest != commonest:
            guessing = min(guessing, trial.loss_of_guessing(cheapest))
            text += (
                f" Always guessing {trial.labels[cheapest]!r} costs "
                f"{self._amount(trial.loss_of_guessing(cheapest))}."
            )
        if self.losses.mean() >= guessing:
            return f"{text} So the model did no better than guessing."
        if trial.units.time is None and self.bound >= guessing:
            return f"{text} The bound does not show that the model is better than that."
        return text

    def _about_classes(self) -> list[str]:
        trial = self._trial
        missed = []
        untested = []
        for g, label in enumerate(trial.labels):
            wrong = trial.wrong[trial.truth == g]
            if wrong.size == 0:
                untested.append(repr(label))
            elif wrong.mean() > 0.5:
                missed.append(f"{label!r} (wrong on {wrong.sum():,} of {wrong.size:,})")
        sentences = []
        if missed:
            sentences.append(f"It misses most test rows of the class {some(missed)}.")
        if untested:
            sentences.append(f"No test row is of the class {some(untested)}.")
        return sentences

    def _amount(self, loss: float) -> str:
        """An average loss as it was observed: an error rate, or a cost."""
        return percent(loss, np.round) if self._trial.costs is None else f"{loss:,.4g}"
