"""Which settings of a figure the website holds. All of them would run to many millions.

They are held by the *track*: every stop of one control, while the others stay where they are. So
once a control has begun to move, no other has to jump.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations, product

import numpy as np

from slt_helpers.live import LiveFigure

from .routes import Step

Setting = tuple[float, ...]  # a position for each slider and menu
Track = list[Setting]

MOST_STOPS = 501  # a longer slider keeps this many, evenly spaced
_MOST_MISSES = 20  # tracks that are passed over as too long, in the hope of a shorter one


class Settings:
    def __init__(self, figure: LiveFigure, routes: list[list[Step]]) -> None:
        self._figure = figure
        self._frames = figure._view._frames
        self._names = list(self._frames.scales)
        self.opening: Setting = tuple(self._frames.setting(self._frames.values()).values())
        self._stops = [_stops(scale.top()) for scale in self._frames.scales.values()]
        self._controls = range(len(self._names))
        self._visited = [self.opening]
        self._walked: list[Track] = []
        for route in routes:
            self._walk(route)

    def moves(self, setting: Setting) -> dict[str, int]:
        """How to get there from the opening setting, which may lie between stops."""
        places = zip(self._names, setting, self.opening, strict=True)
        return {name: int(at) for name, at, start in places if at != start}

    def needed(self) -> list[Setting]:
        """Every stop of every control, and every track that the text sends the reader along."""
        tracks = [self._track(self.opening, i) for i in self._controls]
        for name, limit in self._figure._at_most.items():  # k's last stops need the largest N
            if {name, limit} <= set(self._names):
                i = self._names.index(name)
                j = self._names.index(limit)
                tracks.append(self._track(self._moved(self.opening, j, self._stops[j][-1]), i))
        return _in_order({*self._visited}.union(*tracks, *self._walked))

    def further(self, count: int) -> list[Setting]:
        """At most this many more, in whole tracks, with those that a reader will want most."""
        needed = set(self.needed())
        chosen = set[Setting]()
        misses = 0
        for track in self._wishes():
            new = set(track) - needed - chosen
            if len(chosen) + len(new) <= count:
                chosen |= new
            elif (misses := misses + 1) > _MOST_MISSES:
                break
        return _in_order(chosen)

    def dragged(self) -> list[Setting]:
        """Every place of each point that can be dragged."""
        places = set[Setting]()
        for pair in self._figure._drag.values():
            i, j = map(self._names.index, pair)
            for start in self._track(self.opening, j):
                places.update(self._track(start, i))
        return _in_order(places)

    def _wishes(self) -> Iterator[Track]:
        for setting, i in product(self._visited, self._controls):
            yield self._track(setting, i)
        # Two controls away from the opening. Each pair gets a like share, spread over its range.
        pairs = [
            (rank * len(self._stops[i]), i, j, at)
            for i, j in permutations(self._controls, 2)
            for rank, at in enumerate(_coarse_to_fine(self._stops[j], self.opening[j]), 1)
        ]
        for _, i, j, at in sorted(pairs):
            yield self._track(self._moved(self.opening, j, at), i)
        for count in self._controls[2:]:
            for others in combinations(self._controls[1:], count):
                for places in product(*(self._stops[j] for j in others)):
                    moved = dict(zip(others, places, strict=True))
                    yield self._track(tuple(moved.get(*at) for at in enumerate(self.opening)), 0)

    def _walk(self, route: list[Step]) -> None:
        setting = self.opening
        for name, position in route:
            i = self._names.index(name)
            self._walked.append(self._track(setting, i))
            if position is not None:
                setting = self._moved(setting, i, position)
                self._visited.append(setting)

    def _track(self, setting: Setting, i: int) -> Track:
        return [self._moved(setting, i, at) for at in self._stops[i]]

    def _moved(self, setting: Setting, i: int, at: float) -> Setting:
        """As in a notebook, a slider that another limits is pushed along by it."""
        moves = self.moves((*setting[:i], at, *setting[i + 1 :]))
        return tuple(self._frames.setting(self._frames.values(moves)).values())


def _stops(top: int) -> list[int]:
    return [round(at) for at in np.linspace(0, top, min(top + 1, MOST_STOPS))]


def _coarse_to_fine(stops: list[int], start: float) -> Iterator[int]:
    """Each is the stop that is farthest from `start` and from all before it."""
    gaps = np.abs(np.subtract(stops, start))
    while gaps.any():
        yield (stop := stops[gaps.argmax()])
        gaps = np.minimum(gaps, np.abs(np.subtract(stops, stop)))


def _in_order(settings: Iterable[Setting]) -> list[Setting]:
    """The first control changes fastest. Figures keep their slow work for the later ones."""
    return sorted(settings, key=lambda setting: setting[::-1])
