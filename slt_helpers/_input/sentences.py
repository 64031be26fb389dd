"""How results are put into words."""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

_LINE_WIDTH = 88  # characters
_MOST_DECIMALS = 4  # of a percentage


class Sentence:
    """A result whose repr is the prose that `_words` returns. A notebook shows it wrapped."""

    def _words(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._words()

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        lines = [textwrap.fill(line, _LINE_WIDTH) for line in repr(self).splitlines()]
        printer.text("\n".join(lines))


def percent(share: float, outwards: Callable[[float], float] | None = None) -> str:
    """Write a share as a percentage.

    For a bound, give `np.ceil` or `np.floor` as `outwards`, so that it is still true when rounded.
    """
    if outwards is None:
        return f"{100 * share:.10g}%"
    decimals = 1
    while share and abs(share) < 10.0 ** (-1 - decimals) and decimals < _MOST_DECIMALS:
        decimals += 1  # until two significant figures show
    rounded = outwards(share * 10 ** (2 + decimals)) / 10**decimals
    return f"{rounded:z.{decimals}f}%"


def rounded_up(bound: float) -> str:
    """Write a positive upper bound, rounded up to three significant figures."""
    step = 10.0 ** (math.floor(math.log10(bound)) - 2)
    steps = math.ceil(round(bound / step, 9))  # A rounding error must not add a step.
    return f"{steps * step:,.10g}"


def some(items: Sequence[object], most: int = 4) -> str:
    """Write the first `most` items and a count of the rest, as in "a, b and 3 more"."""
    text = ", ".join(map(str, items[:most]))
    if len(items) > most:
        text += f" and {len(items) - most:,} more"
    return text


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 row" or "1,200 rows"."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def shortened(thing: object, most: int) -> str:
    """Write the thing on one line, cut to `most` characters."""
    text = " ".join(str(thing).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def told_apart(names: Sequence[str], most: int) -> list[str]:
    """Cut each name to `most` characters. Keep the ends if they differ more than the starts."""
    starts = [shortened(name, most) for name in names]
    ends = [shortened(name[::-1], most)[::-1] for name in names]
    return ends if len(set(ends)) > len(set(starts)) else starts
