"""Submissions whose own code or prose is the same, or nearly. They are leads, and prove nothing.

A text is reduced to its runs of a few tokens. Names, comments and layout are gone by then, and so
is the handout. A run counts for less the more students have it. Each text is compared only with
its neighbours in a few orderings by MinHash, so the work grows with the class, not with its pairs.
"""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

Runs = NDArray[np.int64]  # their hashes, sorted and distinct

HASHES = 32  # and as many orderings

_CODE = re.compile(
    r"""\#.*|^[ \t]*[%!][A-Za-z%].*
    |(?P<string>[rRbBfFuU]{0,2}(?:"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)
        |"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))
    |(?P<token>\d[\w.]*|\.?\w+|[^\s\\;])|(?P<end>\n)""",
    re.VERBOSE | re.MULTILINE,
)
# A formula is one word, since two right derivations are much alike. So is a Chinese character.
_PROSE = re.compile(r"data:\S+|(\$\$?[^$]+\$\$?|[^\W_\u3040-\u9fff]+|[^\W_])")
_FIXED = {*keyword.kwlist, *dir(builtins)} - {"_"}


@dataclass(frozen=True)
class Work:
    key: str
    code: list[str]  # the cells' sources
    prose: list[str]  # the answers


@dataclass(frozen=True)
class Lead:
    keys: list[str]
    description: str


@dataclass(frozen=True)
class _Kind:
    name: str
    part: str
    unit: str
    lines: Callable[[str], Iterator[tuple[str, list[str]]]]  # each as typed, and as tokens
    run: int  # tokens
    least: int  # runs that two texts must share. A quarter of them must not be the crowd's.
    long: int  # runs in a part that is evidence alone, as nobody writes it twice by chance
    crowd: float  # if more of the class than this have a run, it is the usual solution
    converges: bool  # whether students who work alone may write nearly the same


@dataclass(frozen=True)
class _Link:
    works: tuple[int, int]
    what: str
    share: float
    size: str


def find_copies(works: Iterable[Work], given: Iterable[str]) -> list[Lead]:
    """Groups of works that share their code, their prose, or one long part. The largest is first.

    `given` is the source of every cell of the handout, and of anything else that all may copy.
    """
    given = list(given)
    readers = {kind: _reader(kind, given) for kind in _KINDS}
    keys = []
    parts: dict[_Kind, list[list[Runs]]] = {kind: [] for kind in _KINDS}
    for work in works:
        keys.append(work.key)
        for kind, texts in zip(_KINDS, (work.code, work.prose), strict=True):
            parts[kind].append([readers[kind](text) for text in texts])
    links = [link for kind in _KINDS for link in _links(kind, parts[kind])]
    leads = [
        Lead(sorted(keys[i] for i in _members(group)), _describe(group)) for group in _join(links)
    ]
    return sorted(leads, key=lambda lead: (-len(lead.keys), lead.keys))


def _code_lines(source: str) -> Iterator[tuple[str, list[str]]]:
    typed: list[str] = []
    tokens: list[str] = []
    depth = 0
    for found in _CODE.finditer(source):
        if found["end"] and depth <= 0:
            yield " ".join(typed), [] if tokens == ['"'] else tokens  # a docstring is a comment
            typed = []
            tokens = []
            depth = 0
        elif text := found["string"] or found["token"]:
            typed.append(text)
            depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            if found["string"]:
                tokens.append('"')
            elif text.isidentifier() and text not in _FIXED:
                tokens.append("name")
            elif text not in (",", "(", ")"):  # formatters add and remove these
                tokens.append(text)
    yield " ".join(typed), [] if tokens == ['"'] else tokens


def _prose_lines(text: str) -> Iterator[tuple[str, list[str]]]:
    words = [word.casefold() for word in _PROSE.findall(text) if word]
    # In a formula, a letter on its own is a name.
    words = [re.sub(r"\b[a-z]\b|[\s${}]", "", w) if w.startswith("$") else w for w in words]
    yield " ".join(words), words


_KINDS = (
    _Kind("code", "one long cell", "tokens", _code_lines, 6, 80, 150, crowd=0.25, converges=True),
    _Kind("prose", "one long answer", "words", _prose_lines, 4, 30, 55, crowd=1, converges=False),
)


def _reader(kind: _Kind, given: list[str]) -> Callable[[str], Runs]:
    """From a text to those of its runs that are the student's own."""

    def runs(lines: Iterable[list[str]]) -> set[int]:
        tokens = [crc32(t.encode(errors="replace")) for line in lines for t in line]
        return set(map(hash, zip(*(tokens[i:] for i in range(kind.run)), strict=False)))

    handout = [list(kind.lines(text)) for text in given]
    given_lines = {typed for lines in handout for typed, _ in lines}
    given_runs = set().union(*(runs(tokens for _, tokens in lines) for lines in handout))
    untouched = set(given)

    def read(text: str) -> Runs:
        lines = [] if text in untouched else kind.lines(text)
        own = runs(tokens for typed, tokens in lines if typed not in given_lines) - given_runs
        return np.array(sorted(own), np.int64)

    return read


def _links(kind: _Kind, works: list[list[Runs]]) -> Iterator[_Link]:
    whole = [np.unique(np.concatenate([np.empty(0, np.int64), *parts])) for parts in works]
    crowd = max(2, kind.crowd * len(works))
    for a, b, share, size in _pairs(kind, whole, kind.least, crowd):
        yield _Link((a, b), kind.name, share, f"{size} {kind.unit}")
    long = [(i, part) for i, parts in enumerate(works) for part in parts if len(part) >= kind.long]
    for a, b, share, size in _pairs(kind, [part for _, part in long], kind.long, len(long)):
        if long[a][0] != long[b][0]:
            yield _Link((long[a][0], long[b][0]), kind.part, share, f"{size} {kind.unit}")


def _pairs(
    kind: _Kind, texts: list[Runs], least: int, crowd: float
) -> Iterator[tuple[int, int, float, int]]:
    """Enough pairs of alike texts to join each ring, with the share and number of common runs."""
    able = [i for i, text in enumerate(texts) if len(text) >= least]
    if len(able) < 2:
        return
    _, places, counts = np.unique(np.concatenate(texts), return_inverse=True, return_counts=True)
    runs = np.split(places, np.cumsum([len(text) for text in texts])[:-1])
    weights = np.log((len(texts) + 1) / counts)
    if not kind.converges:  # so that a ring is found even if it is most of the class
        weights = np.maximum(weights, 1)
    totals = [weights[each].sum() for each in runs]
    pairs = []
    closest = np.zeros(len(texts))
    for i, j in _neighbours([texts[i] for i in able]):
        a = able[i]
        b = able[j]
        both = np.intersect1d(runs[a], runs[b], assume_unique=True)
        likeness = weights[both].sum() / min(totals[a], totals[b])
        closest[a], closest[b] = max(closest[a], likeness), max(closest[b], likeness)
        if len(both) >= least and np.count_nonzero(counts[both] <= crowd) >= least / 4:
            pairs.append((likeness, a, b, len(both)))
    # Where most students have a close neighbour, the task leaves little room: a lead needs more.
    usual = np.quantile(closest[able], 0.25, method="lower") if kind.converges else 0
    for likeness, a, b, size in pairs:
        if likeness >= min(0.5 + usual, 0.95):
            yield a, b, size / min(len(texts[a]), len(texts[b])), size


def _neighbours(texts: list[Runs]) -> list[tuple[int, int]]:
    """Two texts agree in a MinHash as often as they share runs, so alike ones sort side by side."""
    odd = np.random.default_rng(0).integers(2**62, size=(HASHES, 1)) * 2 + 1
    hashes = np.array([(odd * text).min(axis=1) for text in texts])  # modulo 2**64
    pairs: set[tuple[int, int]] = set()
    for turn in range(HASHES):
        order = np.lexsort(np.roll(hashes, turn, axis=1).T)
        agree = (hashes[order[:-1]] == hashes[order[1:]]).sum(axis=1) >= HASHES // 8
        pairs.update(zip(order[:-1][agree].tolist(), order[1:][agree].tolist(), strict=True))
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _join(links: list[_Link]) -> list[list[_Link]]:
    """The links, in groups that have no work in common."""
    if not links:
        return []
    a, b = np.array([link.works for link in links]).T
    size = max(a.max(), b.max()) + 1
    _, labels = connected_components(coo_array((np.ones(len(a)), (a, b)), (size, size)), False)
    groups = defaultdict(list)
    for link in links:
        groups[labels[link.works[0]]].append(link)
    return list(groups.values())


def _members(links: list[_Link]) -> set[int]:
    return {work for link in links for work in link.works}


def _describe(links: list[_Link]) -> str:
    clauses = []
    for kind in _KINDS:
        whole, part = ([x for x in links if x.what == what] for what in (kind.name, kind.part))
        if not (chosen := whole if len(_members(whole)) >= len(_members(part)) else part):
            continue
        low, high = (f(chosen, key=lambda link: link.share) for f in (min, max))
        span = " to ".join(dict.fromkeys(f"{int(100 * link.share)}%" for link in (low, high)))
        count = len(_members(chosen))
        who = f"{count} of them" if count < len(_members(links)) else "they"
        what = f"their own {kind.name}" if chosen is whole else kind.part
        clauses.append(f"{who} share {span} of {what} (about {high.size})")
    return ", and ".join(clauses).capitalize() + "."
