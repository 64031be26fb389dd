"""A learner under controls: what has been measured at each setting, and what is still to do."""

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


@dataclass(frozen=True)
class Outcome:
    """Of one setting: its numbers, and what its picture needs. Or else why it failed.

    A picture that would cost more than the fit is put off until it is wanted: `finish` then
    gives the whole outcome, in about so many `seconds`. Equal fits have equal `fingerprint`s.
    """

    numbers: Mapping[str, float]
    picture: Any = None
    failure: str = ""
    advice: str = ""  # about the table. It is given only if the figure cannot open.
    fingerprint: object = None
    finish: Callable[[], "Outcome"] | None = None
    seconds: float = 0


class Bench:
    """`measure` takes a learner, and by name the values of the figure's `own` controls.

    A setting is complete when it has been measured for every value of the control `along`. That is
    one of the figure's own, or else the first key of `vary`.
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
        # The learner may have a setting called N or noise, and then the figure's own gives way.
        self._own = {name: name + "_" * (name in varied.controls) for name in own or {}}
        self.controls = varied.controls | {self._own[n]: c for n, c in (own or {}).items()}
        self.along = self._own[along] if along else next(iter(varied.controls), "")
        self._options = {name: list(c._options_values) for name, c in self.controls.items()}
        self._readings = {
            name: [reading(self.controls[name], value) for value in options]
            for name, options in self._options.items()
        }
        self.values = self._options.get(self.along, ["this learner"])
        self.size = len(self.values) + 1
        self.notes = [table.guess, *notes] if table and table.guess else list(notes)
        self._outcomes: dict[tuple[int, ...], Outcome] = {}
        self._first_error: Exception | None = None

    def figure(self, setup: Callable[[Figure], live.Update], alt: str) -> live.LiveFigure:
        """Raises if the learner fails at every value along the opening curve."""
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
        """The notes under the picture, a sentence a line."""
        return "\n".join(self.notes).replace(". ", ".\n").splitlines()

    def row(self, values: Mapping[str, Any]) -> list[Outcome | None]:
        return [self._outcomes.get(key) for key in self._keys(values)]

    def place(self, values: Mapping[str, Any]) -> int:
        """Where the setting is in its row."""
        return self._readings[self.along].index(values[self.along]) if self.along else 0

    def jobs(self, values: Mapping[str, Any]) -> list[Callable[[], None]]:
        keys = self._keys(values)
        here = self.place(values)
        missing = [i for i, key in enumerate(keys) if key not in self._outcomes]
        jobs = [partial(self._fit, keys[i]) for i in sorted(missing, key=lambda i: abs(i - here))]
        if here in missing or self._outcomes[keys[here]].finish:
            jobs.insert(here in missing, partial(self._finish, keys[here]))
        return list(jobs)

    def is_quick(self, values: Mapping[str, Any]) -> bool:
        row = self.row(values)
        here = row[self.place(values)]
        return here is not None and all(row) and here.seconds < 0.5

    def remarks(self, values: Mapping[str, Any]) -> list[str]:
        here = self.row(values)[self.place(values)]
        return self.notes + [text for text in (here and here.failure, self.doubt(values)) if text]

    def doubt(self, values: Mapping[str, Any]) -> str:
        """For a setting with no effect, as when only what `__init__` made of it is used."""
        prints = {each and each.fingerprint for each in self.row(values)}
        key = self.along
        if key not in self.varied.controls or len(self.values) < 3 or prints == {None}:
            return ""
        ask = f" Does fit or predict read self.{key}?" * is_hand_written(self.varied.learner)
        return f"Every {key} gives the same predictions.{ask}" * (len(prints) == 1)

    def _key(self, values: Mapping[str, Any]) -> tuple[int, ...]:
        return tuple(options.index(values[name]) for name, options in self._readings.items())

    def _keys(self, values: Mapping[str, Any]) -> list[tuple[int, ...]]:
        key = self._key(values)
        if not self.along:
            return [key]
        i = list(self.controls).index(self.along)
        return [(*key[:i], j, *key[i + 1 :]) for j in range(len(self.values))]

    def _fit(self, key: tuple[int, ...]) -> None:
        if key not in self._outcomes:
            values = self._values(key)
            own = {name: values[control] for name, control in self._own.items()}
            self._keep(key, lambda: self._measure(self.varied.set_to(values), **own))

    def _finish(self, key: tuple[int, ...]) -> None:
        if finish := self._outcomes[key].finish:
            self._keep(key, finish)

    def _values(self, key: tuple[int, ...]) -> dict[str, Any]:
        return {name: self._options[name][i] for name, i in zip(self.controls, key, strict=True)}

    def _keep(self, key: tuple[int, ...], work: Callable[[], Outcome]) -> None:
        try:
            outcome = work()
        except Exception as error:
            if not self._outcomes:
                self._first_error = error
            at = zip(self._readings.items(), key, strict=True)
            setting = ", ".join(f"{name} = {shortened(read[i], 30)}" for (name, read), i in at)
            who = f"{self.varied.title} failed{' at ' * bool(setting)}{setting}"
            cure = advice(error, self.varied.learner, self._table)
            outcome = Outcome({}, failure=f"{who}. {explained(error)}", advice=cure)
        self._outcomes[key] = outcome
        if len(self._outcomes) > _MOST_KEPT:
            i = list(self.controls).index(self.along)
            others = (k for k in self._outcomes if k[:i] != key[:i] or k[i + 1 :] != key[i + 1 :])
            del self._outcomes[next(others)]  # the oldest that is not on this curve


def column(row: Sequence[Outcome | None], name: str) -> Floats:
    """One of the numbers along a row, with NaN where there is none."""
    return np.array([each.numbers.get(name, np.nan) if each else np.nan for each in row])
