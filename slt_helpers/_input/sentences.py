"""How results are put into words."""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any


class Sentence:
    """A result whose repr is prose. A notebook would break its lines in the middle of words."""

    def _words(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._words()

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text("\n".join(textwrap.fill(line, 88) for line in repr(self).splitlines()))


def percent(share: float, outwards: Callable[[float], float] | None = None) -> str:
    """A bound is rounded by `np.ceil` or `np.floor`, so that what is printed is still true."""
    if outwards is None:
        return f"{100 * share:.10g}%"
    decimals = next((d for d in (1, 2, 3) if abs(share) >= 10.0 ** (-1 - d) or not share), 4)
    rounded = outwards(share * 10 ** (2 + decimals)) / 10**decimals
    return f"{rounded:z.{decimals}f}%".replace("-", "−")


def rounded_up(bound: float) -> str:
    """A positive upper bound of any size, with three significant figures."""
    step = 10.0 ** (math.floor(math.log10(bound)) - 2)
    return f"{math.ceil(round(bound / step, 9)) * step:,.10g}"


def some(items: Sequence[object], most: int = 4) -> str:
    """The first few, and a count of the rest."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(thing: object, most: int) -> str:
    text = " ".join(str(thing).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def told_apart(names: Sequence[str], most: int) -> list[str]:
    """Shortened names. If their starts are alike, their ends are kept."""
    starts = [shortened(name, most) for name in names]
    ends = [shortened(name[::-1], most)[::-1] for name in names]
    return max(starts, ends, key=lambda short: len(set(short)))
