"""The measurements of a learner at each setting of its controls, made as they are needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import ValueWidget
from matplotlib.figure import Figure

from ... import live
from ..._fitting.failures import explained
from ..._fitting.learner import is_hand_written
from ..._fitting.table_fits import advice
from ..._fitting.tables import Table
from ..._input.checks import Floats
from ..._input.sentences import shortened
from ...live._controls import reading
from ...live._slow import SlowFigure
from ..style import RC
from .vary import Varied

HEIGHT = 4.7  # inches
LINE_HEIGHT = 0.22  # inches, of each line of the notes under the picture
_MOST_KEPT = 2000  # settings, of some 50 kB each once they are finished
_QUICK = 0.5  # seconds, for which a figure may keep the user waiting

Key = tuple[int, ...]  # a setting, as the index of each control's value


@dataclass(frozen=True)
class Outcome:
    """The result of measuring one setting: its numbers and picture, or why it failed.

    A picture that would cost more than the fit is put off until it is shown. Then `finish()` gives
    the whole outcome, in about so many `seconds`. Equal fits have equal fingerprints.
    """

    numbers: Mapping[str, float]
    picture: Any = None
    failure: str = ""
    advice: str = ""  # about the table. It is given only if the figure cannot open.
    fingerprint: object = None
    finish: Callable[[], "Outcome"] | None = None
    seconds: float = 0


class Bench:
    """Measures a learner at the settings that a figure asks for, and keeps the outcomes.

    `measure` takes a learner and, by name, the values of the figure's `own` controls. The figure
    draws curves along one control: `along`, or by default the first key of `vary`. A *row* is the
    list of outcomes at every value of that control, with the others fixed. In the methods,
    `values` has the reading of each control. This class is the `Work` of a `SlowFigure`.
    """

    def __init__(
        self,
        varied: Varied,
        measure: Callable[..., Outcome],
        own: Mapping[str, ValueWidget] | None = None,
        along: str | None = None,
        table: Table | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        self.varied = varied
        self._measure = measure
        self._table = table
        self.controls = dict(varied.controls)
        self._own = {}  # from an argument of `measure` to the name of its control
        for name, control in (own or {}).items():
            # The learner may have a setting called N or noise too. It keeps the plain name.
            self._own[name] = f"{name}_" if name in varied.controls else name
            self.controls[self._own[name]] = control
        self.along = self._own[along] if along else next(iter(varied.controls), "")
        self._options = {}
        self._readings = {}
        for name, control in self.controls.items():
            self._options[name] = list(control._options_values)
            self._readings[name] = [reading(control, value) for value in self._options[name]]
        self.values = self._options.get(self.along, ["this learner"])
        self.size = len(self.values) + 1  # the jobs in a row: a fit at each value, and one picture
        self.notes = list(notes)
        if table and table.guess:
            self.notes.insert(0, table.guess)
        self._outcomes: dict[Key, Outcome] = {}
        self._first_error: Exception | None = None

    def figure(self, setup: Callable[[Figure], live.Update], alt: str) -> live.LiveFigure:
        """Return the live figure. Raise an error if the learner fails all along the first row."""
        height = HEIGHT + LINE_HEIGHT * len(self.note_lines())
        figure = SlowFigure(
            self, setup, self.controls, alt=alt, size=(9, height), style=RC, ahead=True
        )
        opening = figure._readings()
        error = self._first_error
        self._first_error = None
        if all(outcome and outcome.failure for outcome in self.row(opening)):
            here = self._outcomes[self._key(opening)]
            raise ValueError(here.failure + here.advice) from error
        return figure

    def note_lines(self) -> list[str]:
        """Return the notes under the picture, with one sentence on each line."""
        return "\n".join(self.notes).replace(". ", ".\n").splitlines()

    def row(self, values: Mapping[str, Any]) -> list[Outcome | None]:
        """Return the row through this setting, with None where nothing is measured yet."""
        return [self._outcomes.get(key) for key in self._keys(values)]

    def place(self, values: Mapping[str, Any]) -> int:
        """Return the index of this setting in its row."""
        return self._readings[self.along].index(values[self.along]) if self.along else 0

    def jobs(self, values: Mapping[str, Any]) -> list[Callable[[], None]]:
        """Return the work that this row still needs: this setting first, then the nearest."""
        keys = self._keys(values)
        here = self.place(values)
        missing = [i for i, key in enumerate(keys) if key not in self._outcomes]
        missing.sort(key=lambda i: abs(i - here))
        jobs: list[Callable[[], None]] = [partial(self._fit, keys[i]) for i in missing]
        finish_picture = partial(self._finish, keys[here])
        if here in missing:
            jobs.insert(1, finish_picture)  # straight after its own fit
        elif self._outcomes[keys[here]].finish:
            jobs.insert(0, finish_picture)
        return jobs

    def is_quick(self, values: Mapping[str, Any]) -> bool:
        """Return whether the whole row is measured, and this setting's picture is quick to make."""
        row = self.row(values)
        here = row[self.place(values)]
        return here is not None and all(row) and here.seconds < _QUICK

    def remarks(self, values: Mapping[str, Any]) -> list[str]:
        """Return the notes, followed by this setting's failure and doubt, if it has them."""
        remarks = list(self.notes)
        here = self.row(values)[self.place(values)]
        if here and here.failure:
            remarks.append(here.failure)
        doubt = self.doubt(values)
        if doubt:
            remarks.append(doubt)
        return remarks

    def doubt(self, values: Mapping[str, Any]) -> str:
        """Return a warning if the learner predicts the same all along the row, and otherwise ""."""
        name = self.along
        if name not in self.varied.controls or len(self.values) < 3:
            return ""
        fingerprints = {each.fingerprint if each else None for each in self.row(values)}
        if len(fingerprints) > 1 or None in fingerprints:
            return ""
        warning = f"Every {name} gives the same predictions."
        if is_hand_written(self.varied.learner):
            warning += f" Does fit or predict read self.{name}?"
        return warning

    def _key(self, values: Mapping[str, Any]) -> Key:
        return tuple(options.index(values[name]) for name, options in self._readings.items())

    def _keys(self, values: Mapping[str, Any]) -> list[Key]:
        """Return the keys of the row through this setting."""
        key = self._key(values)
        if not self.along:
            return [key]
        i = list(self.controls).index(self.along)
        return [(*key[:i], j, *key[i + 1 :]) for j in range(len(self.values))]

    def _fit(self, key: Key) -> None:
        if key not in self._outcomes:
            values = self._values(key)
            own = {name: values[control] for name, control in self._own.items()}
            self._keep(key, lambda: self._measure(self.varied.set_to(values), **own))

    def _finish(self, key: Key) -> None:
        finish = self._outcomes[key].finish
        if finish:
            self._keep(key, finish)

    def _values(self, key: Key) -> dict[str, Any]:
        return {name: self._options[name][i] for name, i in zip(self.controls, key, strict=True)}

    def _keep(self, key: Key, work: Callable[[], Outcome]) -> None:
        """Do the work, and store its outcome. An error becomes an outcome with a `failure`."""
        try:
            outcome = work()
        except Exception as error:
            if not self._outcomes:
                self._first_error = error
            cure = advice(error, self.varied.learner, self._table)
            outcome = Outcome({}, failure=self._describe_failure(key, error), advice=cure)
        self._outcomes[key] = outcome
        if len(self._outcomes) > _MOST_KEPT:
            self._forget_oldest(key)

    def _describe_failure(self, key: Key, error: Exception) -> str:
        settings = []
        for (name, readings), i in zip(self._readings.items(), key, strict=True):
            settings.append(f"{name} = {shortened(readings[i], 30)}")
        where = " at " + ", ".join(settings) if settings else ""
        return f"{self.varied.title} failed{where}. {explained(error)}"

    def _forget_oldest(self, current: Key) -> None:
        """Delete the oldest outcome that is not in the current row."""
        i = list(self.controls).index(self.along)
        for key in self._outcomes:
            if key[:i] != current[:i] or key[i + 1 :] != current[i + 1 :]:
                del self._outcomes[key]
                return


def column(row: Sequence[Outcome | None], name: str) -> Floats:
    """Return the number with this name from each outcome of a row, or NaN where it has none."""
    return np.array([each.numbers.get(name, np.nan) if each else np.nan for each in row])
