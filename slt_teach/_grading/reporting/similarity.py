"""Find submissions whose own code or prose is nearly the same. These are leads, and no proof.

A text is reduced to its n-grams: the sequences of a few consecutive tokens. Names, comments, layout
and the handout's own text are removed first. An n-gram counts for less the more students have it.
Each text is compared only with its neighbours in a few orderings by MinHash, so the time grows with
the size of the class, and not with the number of pairs.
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

Ngrams = NDArray[np.int64]  # the hashes of a text's n-grams, sorted and distinct

HASHES = 32  # the number of MinHashes of a text, and of orderings
_MOST_SOURCES_NAMED = 5  # in one lead
_LEAST_SIMILARITY = 0.5  # of a lead, over what is usual in the class
_ALWAYS_A_LEAD = 0.95  # a similarity that is enough, whatever is usual

_CODE = re.compile(
    r"""\#.*|^[ \t]*[%!][A-Za-z%].*
    |(?P<string>[rRbBfFuU]{0,2}(?:"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)
        |"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))
    |(?P<token>\d[\w.]*|\.?\w+|[^\s\\;])|(?P<end>\n)""",
    re.VERBOSE | re.MULTILINE,
)
# A formula is one word, since two right derivations are much alike. So is a Chinese character.
_PROSE = re.compile(r"data:\S+|(\$\$?[^$]+\$\$?|[^\W_\u3040-\u9fff]+|[^\W_])")
_PYTHON_WORDS = {*keyword.kwlist, *dir(builtins)} - {"_"}


@dataclass(frozen=True)
class Work:
    """What one student handed in."""

    key: str
    code: list[str]  # the cells' sources
    prose: list[str]  # the answers


@dataclass(frozen=True)
class Lead:
    """A group of students whose work is alike, and a sentence that says how."""

    keys: list[str]
    description: str
    shares_prose: bool


@dataclass(frozen=True)
class _Kind:
    """How one kind of text, code or prose, is compared."""

    name: str
    part: str  # what a message calls one long piece of it
    unit: str  # what a message calls its tokens
    split_lines: Callable[[str], Iterator[tuple[str, list[str]]]]  # each as typed, and as tokens
    n: int  # tokens in an n-gram
    least_shared: int  # n-grams that two texts must share. A quarter of them must be uncommon.
    long_part: int  # n-grams in a part that is evidence alone, as nobody writes it twice by chance
    common_share: float  # An n-gram is common if more than this share of the class has it.
    converges: bool  # whether students who work alone may write nearly the same


@dataclass(frozen=True)
class _Link:
    """Two works that are alike."""

    works: tuple[int, int]  # their indices
    what: str  # a kind's `name` or `part`
    share: float  # of the shorter text's n-grams, which the other has too
    size: str  # such as "120 tokens"


def find_copies(
    works: Iterable[Work], given: Iterable[str], sources: Iterable[Work] = ()
) -> list[Lead]:
    """Return the groups of works that share their code, prose or one long part.

    Groups that share prose come first, since students who work alone may write the same code.
    After that, larger groups come first. Code and prose are grouped separately, so that nobody is
    listed with a copier of prose only because their code is alike.

    `given` is the source of every cell of the handout, and of anything else that all may copy.
    `sources` are works from outside the class, such as the solutions, with their names as keys.
    They are compared as any other work is, so what many students arrive at is no lead. A lead names
    them in its description.
    """
    works = list(works)
    class_size = len(works)
    given = list(given)
    read_code = _make_reader(_CODE_KIND, given)
    read_prose = _make_reader(_PROSE_KIND, given)
    keys = []
    code = []
    prose = []
    for work in [*works, *sources]:
        keys.append(work.key)
        code.append([read_code(text) for text in work.code])
        prose.append([read_prose(text) for text in work.prose])
    groups: dict[tuple[int, ...], list[_Link]] = defaultdict(list)  # by their members
    for kind, texts in (_CODE_KIND, code), (_PROSE_KIND, prose):
        for group in _group_links(list(_find_links(kind, texts))):
            groups[tuple(sorted(_members(group)))] += group
    leads = []
    for members, group in groups.items():
        students = sorted(keys[i] for i in members if i < class_size)
        outsiders = [keys[i] for i in members if i >= class_size]
        if students:
            shares_prose = any(link.what in (_PROSE_KIND.name, _PROSE_KIND.part) for link in group)
            leads.append(Lead(students, _name_sources(outsiders) + _describe(group), shares_prose))
    return sorted(leads, key=lambda lead: (not lead.shares_prose, -len(lead.keys), lead.keys))


def _split_code(source: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each logical line as typed, and as tokens in which all names and strings are alike."""
    docstring = ['"']  # It gives no tokens, like a comment.
    typed: list[str] = []
    tokens: list[str] = []
    depth = 0
    for found in _CODE.finditer(source):
        text = found["string"] or found["token"]
        if found["end"] and depth <= 0:
            yield " ".join(typed), [] if tokens == docstring else tokens
            typed = []
            tokens = []
            depth = 0
        elif text:
            typed.append(text)
            if text in ("(", "[", "{"):
                depth += 1
            elif text in (")", "]", "}"):
                depth -= 1
            if found["string"]:
                tokens.append('"')
            elif text.isidentifier() and text not in _PYTHON_WORDS:
                tokens.append("name")
            elif text not in (",", "(", ")"):  # Formatters add and remove these.
                tokens.append(text)
    yield " ".join(typed), [] if tokens == docstring else tokens


def _split_prose(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the whole text as one line of words, in lower case."""
    words = []
    for word in filter(None, _PROSE.findall(text)):
        word = word.casefold()
        if word.startswith("$"):  # In a formula, a single letter is a name, and is left out.
            word = re.sub(r"\b[a-z]\b|[\s${}]", "", word)
        words.append(word)
    yield " ".join(words), words


_CODE_KIND = _Kind(
    name="code",
    part="one long cell",
    unit="tokens",
    split_lines=_split_code,
    n=6,
    least_shared=80,
    long_part=150,
    common_share=0.25,
    converges=True,
)
_PROSE_KIND = _Kind(
    name="prose",
    part="one long answer",
    unit="words",
    split_lines=_split_prose,
    n=4,
    least_shared=30,
    long_part=55,
    common_share=1,
    converges=False,
)


def _hash_ngrams(tokens: list[str], n: int) -> set[int]:
    numbers = [crc32(token.encode(errors="replace")) for token in tokens]
    shifted = [numbers[start:] for start in range(n)]
    return set(map(hash, zip(*shifted, strict=False)))


def _make_reader(kind: _Kind, given: list[str]) -> Callable[[str], Ngrams]:
    """Return a function that gives those n-grams of a text which are not in the handout."""
    given_texts = set(given)
    given_lines = set()
    given_ngrams = set()
    for text in given:
        all_tokens = []
        for typed, tokens in kind.split_lines(text):
            given_lines.add(typed)
            all_tokens += tokens
        given_ngrams |= _hash_ngrams(all_tokens, kind.n)

    def read(text: str) -> Ngrams:
        own_tokens = []
        if text not in given_texts:
            for typed, tokens in kind.split_lines(text):
                if typed not in given_lines:
                    own_tokens += tokens
        return np.array(sorted(_hash_ngrams(own_tokens, kind.n) - given_ngrams), np.int64)

    return read


def _find_links(kind: _Kind, works: list[list[Ngrams]]) -> Iterator[_Link]:
    """Yield the links between whole works, and then those between single long parts."""
    wholes = [np.unique(np.concatenate([np.empty(0, np.int64), *parts])) for parts in works]
    common = max(2, kind.common_share * len(works))
    for a, b, share, size in _find_similar_pairs(kind, wholes, kind.least_shared, common):
        yield _Link((a, b), kind.name, share, f"{size} {kind.unit}")

    authors = []
    long_parts = []
    for author, parts in enumerate(works):
        for part in parts:
            if len(part) >= kind.long_part:
                authors.append(author)
                long_parts.append(part)
    for a, b, share, size in _find_similar_pairs(kind, long_parts, kind.long_part, len(long_parts)):
        if authors[a] != authors[b]:
            yield _Link((authors[a], authors[b]), kind.part, share, f"{size} {kind.unit}")


def _find_similar_pairs(
    kind: _Kind, texts: list[Ngrams], least_shared: int, common: float
) -> Iterator[tuple[int, int, float, int]]:
    """Yield the indices of two similar texts, and the share and number of their common n-grams.

    Not every pair is found, but enough to connect each group. An n-gram is uncommon if at most
    `common` texts have it.
    """
    long_enough = [i for i, text in enumerate(texts) if len(text) >= least_shared]
    if len(long_enough) < 2:
        return
    # Replace each n-gram by its index into `counts`, which says how many texts have it.
    _, indices, counts = np.unique(np.concatenate(texts), return_inverse=True, return_counts=True)
    ngrams = np.split(indices, np.cumsum([len(text) for text in texts])[:-1])
    weights = np.log((len(texts) + 1) / counts)
    if not kind.converges:  # A group must be found even if it is most of the class.
        weights = np.maximum(weights, 1)
    totals = [weights[each].sum() for each in ngrams]

    candidates = []
    closest = np.zeros(len(texts))
    for i, j in _neighbours([texts[i] for i in long_enough]):
        a = long_enough[i]
        b = long_enough[j]
        shared = np.intersect1d(ngrams[a], ngrams[b], assume_unique=True)
        similarity = weights[shared].sum() / min(totals[a], totals[b])
        closest[a] = max(closest[a], similarity)
        closest[b] = max(closest[b], similarity)
        uncommon = np.count_nonzero(counts[shared] <= common)
        if len(shared) >= least_shared and uncommon >= least_shared / 4:
            candidates.append((similarity, a, b, len(shared)))

    # If most students have a close neighbour, the task leaves little choice, so a lead needs more.
    usual = np.quantile(closest[long_enough], 0.25, method="lower") if kind.converges else 0
    for similarity, a, b, size in candidates:
        if similarity >= min(_LEAST_SIMILARITY + usual, _ALWAYS_A_LEAD):
            yield a, b, size / min(len(texts[a]), len(texts[b])), size


def _neighbours(texts: list[Ngrams]) -> list[tuple[int, int]]:
    """Return the pairs of texts that are worth comparing.

    The more n-grams two texts share, the more of their MinHashes agree. So similar texts lie side
    by side when the texts are sorted by those.
    """
    multipliers = np.random.default_rng(0).integers(2**62, size=(HASHES, 1)) * 2 + 1  # odd
    hashes = np.array([(multipliers * text).min(axis=1) for text in texts])  # modulo 2**64
    pairs: set[tuple[int, int]] = set()
    for shift in range(HASHES):
        order = np.lexsort(np.roll(hashes, shift, axis=1).T)
        firsts = order[:-1]
        seconds = order[1:]
        agree = (hashes[firsts] == hashes[seconds]).sum(axis=1) >= HASHES // 8
        pairs.update(zip(firsts[agree].tolist(), seconds[agree].tolist(), strict=True))
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _group_links(links: list[_Link]) -> list[list[_Link]]:
    """Return the links in groups that have no work in common."""
    if not links:
        return []
    a, b = np.array([link.works for link in links]).T
    size = max(a.max(), b.max()) + 1
    graph = coo_array((np.ones(len(links)), (a, b)), shape=(size, size))
    _, labels = connected_components(graph, directed=False)
    groups = defaultdict(list)
    for link in links:
        groups[labels[link.works[0]]].append(link)
    return list(groups.values())


def _members(links: list[_Link]) -> set[int]:
    return {work for link in links for work in link.works}


def _name_sources(names: list[str]) -> str:
    """Return a sentence that names the works from outside the class in a group, or ""."""
    if not names:
        return ""
    text = "; ".join(names[:_MOST_SOURCES_NAMED])
    if len(names) > _MOST_SOURCES_NAMED:
        text += f"; and {len(names) - _MOST_SOURCES_NAMED} more"
    return f"Alike with {text}. "


def _describe(links: list[_Link]) -> str:
    """Return a sentence that says what the members of a group share."""
    clauses = []
    for kind in _CODE_KIND, _PROSE_KIND:
        wholes = [link for link in links if link.what == kind.name]
        parts = [link for link in links if link.what == kind.part]
        if len(_members(wholes)) >= len(_members(parts)):
            chosen = wholes
            what = f"their own {kind.name}"
        else:
            chosen = parts
            what = kind.part
        if not chosen:
            continue
        closest = max(chosen, key=lambda link: link.share)
        high = int(100 * closest.share)
        low = int(100 * min(link.share for link in chosen))
        amount = f"{high}%" if low == high else f"{low}% to {high}%"
        count = len(_members(chosen))
        who = f"{count} of them" if count < len(_members(links)) else "they"
        clauses.append(f"{who} share {amount} of {what} (about {closest.size})")
    return ", and ".join(clauses).capitalize() + "."
