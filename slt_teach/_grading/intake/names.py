"""What the name of a file or a folder says, when a person chose it and no LMS did."""

import re
import unicodedata
from functools import cache

from slt_helpers.course.folders import course_notebooks

_NOTEBOOK = r"\.ipynb(?:(?P<copy> ?\(\d\))?\.(?:json|txt))?"  # some browsers add to the name
_COPY = re.compile(r"( ?\((?P<number>\d)\)|( - | |-)copy ?(?P<copy>\d)?)$", re.IGNORECASE)
_HOMEWORK = r"(hw|homework|assignment|problem set|pset|week) ?\d{0,2}"
_IMPERSONAL = re.compile(
    rf"\b({_HOMEWORK}|(v|version|attempt|try|draft|copy|untitled|final|part) ?\d{{0,2}}"
    r"|20\d\d \d\d? \d\d?(t\d\d \d\d \d\d( \d+)?)?"  # a date, as in otter's exports
    r"|notebooks?|submission|submitted|resubmission|resubmitted|solutions?|solved|answers?|work"
    r"|first|second|third|last|latest|late|old|older|new|newer|fixed|updated|revised|corrected"
    r"|completed?|done|backup|scratch|checkpoint|files?|code|main|slt|course|of)\b"
)
_NOBODY = re.compile(
    rf"\b({_HOMEWORK}|untitled\d*|notebook|(re)?submission|solutions?|answers?|final|main)\b"
)
_MANY = r"submissions|resubmissions|students|class|downloads?|uploads|notebooks|inbox|all|late"
_SECTION = r"section|class|tutorial|cohort|seminar|recitation"
_PAPERWORK = re.compile(
    r".*\.(csv|tsv|xlsx?|ods|txt|md|ya?ml|log)|(index|roster|readme|class.?list)(\.\w+)?",
    re.IGNORECASE,
)


def is_notebook(name: str) -> bool:
    return bool(re.search(rf"{_NOTEBOOK}$", name, re.IGNORECASE))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_work(name: str) -> bool:
    return is_notebook(name) or is_zip(name)


def is_paperwork(name: str) -> bool:
    """A roster, an index or the like, which is no sign of a student."""
    return not is_work(name) and bool(_PAPERWORK.fullmatch(name))


def stem(file_name: str) -> str:
    ending = rf"(?<=.)({_NOTEBOOK}|\.\w{{1,5}})$"
    return re.sub(ending, r"\g<copy>", file_name, count=1, flags=re.IGNORECASE).strip()


def original(name: str) -> tuple[str, int]:
    """The name "Ana (2)" is Ana's copy number 2, and "Ana" is number 0."""
    if not (match := _COPY.search(name)) or not match.start():
        return name, 0
    return name[: match.start()].strip(), int(match["number"] or match["copy"] or 1)


def personal(name: str) -> tuple[str, ...]:
    """The words that could be a person's: "ana" of "hw1_Ana_final (2)"."""
    words = _IMPERSONAL.sub(" ", _titles().sub(" ", _words(original(name)[0]))).split()
    numbered = len(words) == 1 and re.search(r".[- ]\d$", name) and words[0] == name[-1]  # hw1-2
    return () if numbered else tuple(words)


def letters(name: str) -> str:
    """What is left of a name in a file's name: "Díaz, Ana" and "diaz_ana" are both "diazana"."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return "".join(letter for letter in bare if unicodedata.category(letter)[0] in "LMN")


def orders(name: str) -> set[str]:
    """The family name may come first or last, and have any number of words."""
    words = [letters(word) for word in name.split()[:20]]
    return {"".join(words[i:] + words[:i]) for i in range(len(words))}


def is_nameless(name: str) -> bool:
    """Whether any student might have called a file this."""
    return not personal(name) and bool(_NOBODY.search(_words(name)))


def section(name: str) -> str:
    """Such as "sectiona" for both "Section A" and "section-a late (1)", or "" if it is no section.

    The Ana of one section is not the Ana of another.
    """
    words = [word for word in personal(name) if word == "class" or not re.fullmatch(_MANY, word)]
    labelled = re.search(rf"\b({_SECTION}|lab|group)( \w|\d|[a-z]\b)", " ".join(words))
    return "".join(words) if labelled else ""


def is_collection(name: str) -> bool:
    """Such as "hw1 submissions", "late" or "section-a": a name that no student has."""
    known = rf"{_MANY}|{_HOMEWORK}|handed in|on time"
    pattern = rf"(\d+ )*({known})( ?({known}|work|\d+))*"
    return bool(
        re.fullmatch(rf"({_SECTION})( .+|\d.*|[a-z])", _words(original(name)[0]))
        or re.fullmatch(pattern, _titles().sub("", _words(name)).strip())
    )


def suggests_many(name: str) -> bool:
    """Such as "STAT435 submissions" or "lab 2"."""
    return bool(re.search(rf"\b({_MANY}|{_SECTION}|lab|group)\d*\b", _words(name)))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


@cache
def _titles() -> re.Pattern[str]:
    """Those of our own chapters and homework, which come back in the names of students' files."""
    paths = course_notebooks().rglob("*_*.ipynb")
    numbered = sorted({tuple(_words(path.stem).split(" ", 1)) for path in paths})
    titles = [
        f"({n} )?{title}" if n.isdigit() else title for n, *rest in numbered for title in rest
    ]
    return re.compile(rf"\b({'|'.join(titles) or '(?!)'})\b")
