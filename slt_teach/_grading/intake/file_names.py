"""What the name of a file or a folder says, when a person chose it and no LMS did."""

import re
import unicodedata
from functools import cache

from slt_helpers.course.folders import course_notebooks

_MOST_NAME_WORDS = 20

# Some browsers add to the ending, as in "hw1.ipynb (1).json".
_NOTEBOOK = r"\.ipynb(?:(?P<copy> ?\(\d\))?\.(?:json|txt))?"
_COPY = re.compile(r"( ?\((?P<number>\d)\)|( - | |-)copy ?(?P<copy>\d)?)$", re.IGNORECASE)
_HOMEWORK = r"(hw|homework|assignment|problem set|pset|week) ?\d{0,2}"
# Words that are no part of a person's name.
_IMPERSONAL = re.compile(
    rf"\b({_HOMEWORK}|(v|version|attempt|try|draft|copy|untitled|final|part) ?\d{{0,2}}"
    r"|20\d\d \d\d? \d\d?(t\d\d \d\d \d\d( \d+)?)?"  # a date, as in otter's exports
    r"|notebooks?|submission|submitted|resubmission|resubmitted|solutions?|solved|answers?|work"
    r"|first|second|third|last|latest|late|old|older|new|newer|fixed|updated|revised|corrected"
    r"|completed?|done|backup|scratch|checkpoint|files?|code|main|slt|course|of)\b"
)
# What any student might call their file.
_GENERIC_NAME = re.compile(
    rf"\b({_HOMEWORK}|untitled\d*|notebook|(re)?submission|solutions?|answers?|final|main)\b"
)
# Words in the name of a folder that holds many students.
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
    """Return whether this file could be graded: it is a notebook or a zip."""
    return is_notebook(name) or is_zip(name)


def is_paperwork(name: str) -> bool:
    """Return whether this is a class list, an index or the like, which is no sign of a student."""
    return not is_work(name) and bool(_PAPERWORK.fullmatch(name))


def stem(file_name: str) -> str:
    """Return the name without its ending. "Ana.ipynb (1).json" gives "Ana (1)"."""
    ending = rf"(?<=.)({_NOTEBOOK}|\.\w{{1,5}})$"
    return re.sub(ending, r"\g<copy>", file_name, count=1, flags=re.IGNORECASE).strip()


def split_copy_number(name: str) -> tuple[str, int]:
    """Return the name and the number of the copy: ("Ana", 2) for "Ana (2)", and 0 for no copy."""
    match = _COPY.search(name)
    if match is None or match.start() == 0:
        return name, 0
    return name[: match.start()].strip(), int(match["number"] or match["copy"] or 1)


def personal_words(name: str) -> tuple[str, ...]:
    """Return the words that could be a person's name: ("ana",) for "hw1_Ana_final (2)"."""
    text = _spaced_words(split_copy_number(name)[0])
    text = _course_titles().sub(" ", text)
    words = _IMPERSONAL.sub(" ", text).split()
    is_only_a_number = words == [name[-1:]] and re.search(r".[- ]\d$", name)  # as in hw1-2
    return () if is_only_a_number else tuple(words)


def letters(name: str) -> str:
    """Return a name's letters and digits, without accents: "diazana" for "Díaz, Ana"."""
    decomposed = unicodedata.normalize("NFKD", name).casefold()
    bare = re.sub(r"[\u0300-\u036f]", "", decomposed)
    return "".join(letter for letter in bare if unicodedata.category(letter)[0] in "LMN")


def name_orders(name: str) -> set[str]:
    """Return the `letters` of every rotation of the name: "anadiaz" and "diazana" for Ana Díaz.

    The family name may come first or last, and may have several words.
    """
    words = [letters(word) for word in name.split()[:_MOST_NAME_WORDS]]
    return {"".join(words[i:] + words[:i]) for i in range(len(words))}


def is_nameless(name: str) -> bool:
    """Return whether any student might have given a file this name, such as "hw1 final"."""
    return not personal_words(name) and bool(_GENERIC_NAME.search(_spaced_words(name)))


def section(name: str) -> str:
    """Return a standard spelling of a section's name, or "" if the name is not a section's.

    Both "Section A" and "section-a late (1)" give "sectiona".
    """
    words = [w for w in personal_words(name) if w == "class" or not re.fullmatch(_MANY, w)]
    has_label = re.search(rf"\b({_SECTION}|lab|group)( \w|\d|[a-z]\b)", " ".join(words))
    return "".join(words) if has_label else ""


def is_collection(name: str) -> bool:
    """Return whether this is a name that no student has, such as "late" or "section-a"."""
    original, _ = split_copy_number(name)
    if re.fullmatch(rf"({_SECTION})( .+|\d.*|[a-z])", _spaced_words(original)):
        return True
    known = rf"{_MANY}|{_HOMEWORK}|handed in|on time"
    without_titles = _course_titles().sub("", _spaced_words(name)).strip()
    return bool(re.fullmatch(rf"(\d+ )*({known})( ?({known}|work|\d+))*", without_titles))


def suggests_many(name: str) -> bool:
    """Return whether a word of the name hints at many students, as in "STAT435 submissions"."""
    return bool(re.search(rf"\b({_MANY}|{_SECTION}|lab|group)\d*\b", _spaced_words(name)))


def _spaced_words(name: str) -> str:
    """Return the name's words in lower case, with one space between them."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


@cache
def _course_titles() -> re.Pattern[str]:
    """Return a pattern for our notebooks' titles, which students keep in their files' names."""
    names = {_spaced_words(path.stem) for path in course_notebooks().rglob("*_*.ipynb")}
    titles = []
    for name in sorted(names):
        prefix, _, title = name.partition(" ")
        if title:
            titles.append(f"({prefix} )?{title}" if prefix.isdigit() else title)
    matches_nothing = "(?!)"
    return re.compile(rf"\b({'|'.join(titles) or matches_nothing})\b")
