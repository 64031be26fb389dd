"""The names that learning management systems give to the files in a download."""

# ruff: noqa: RUF071
# (commonprefix is meant to compare by characters, or by the parts of paths.)

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from os.path import commonprefix

import pandas as pd

from ..record.results import Failure, Student
from . import names
from .files import File, plain

_PATTERNS = {
    # Full Name_participant_assignsubmission_kind, as a folder or in front of the file's name. In
    # group work the name and the number are the group's, and the default group has no number.
    "moodle": r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<rest>.*)",
    # Title_user_attempt_time_file, where "attempt" is in the site's language.
    "blackboard": r"(?P<id>.+?_.+?)_[^\W\d_]+_(?P<order>\d{4}(?:-\d\d){5})(?P<rest>[_.].*|)",
    # user-assignment - Full Name - time, as a folder or in front of the file's name.
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\b20\d\d\b.*?)"
    r"(?: - (?P<rest>.*))?",
    # name[_LATE]_user_upload_file, with "anon_" and a code for the user when names are hidden.
    # A group's name may end in a number, which the lookahead keeps from passing for the user.
    "canvas": r"(?:(?P<name>.+?)_)??(?P<late>LATE_)?"
    r"(?!\d+_\d{1,4}_\d{5,}_|\d\d?_\d+_\d{5,}_|\d+_LATE_)(?P<id>anon_[^\W_]{5}|\d+)_"
    r"(?:(?P<order>\d+)_(?P<rest>.+)|(?:text|link)\.html)",
}
_DATE = re.compile(r"20\d\d_\d\d?_\d\d?[T_.]")  # as in otter's exports, and not Canvas's numbers
_REAL_UPLOAD = 10_000  # Canvas numbers all the files of a site in one series
_MOST_TITLES = 3  # different names that one student gives to the files of one homework


@dataclass(frozen=True)
class Origin:
    """What an LMS wrote into one part of a path. `rest` is the student's own name for the file."""

    lms: str
    id: str
    name: str
    order: int
    late: bool
    part: str
    rest: str


def recognise(part: str) -> Origin | None:
    """Going by this name alone. Blackboard's id still has the assignment's title in front."""
    # The student's own name for a file comes last in Canvas's, and may look like anything.
    canvas_first = re.match(r"[^\W_A-Z]+_(LATE_)?\d+_\d{5,}_(?!attempt_)", part)
    for lms in ["canvas"] if canvas_first else _PATTERNS:
        if match := re.fullmatch(_PATTERNS[lms], part):
            if lms == "canvas" and _DATE.match(part, match.start("id")):
                return None
            said = defaultdict(str, match.groupdict(""))
            order = (
                _time(said["time"]) if said["time"] else int("0" + said["order"].replace("-", ""))
            )
            name = said["name"].strip() or said["id"]
            return Origin(lms, said["id"], name, order, bool(said["late"]), part, said["rest"])
    return None


def origins(
    files: list[File], settled: set[str], known: Iterable[Student]
) -> tuple[dict[File, Origin], list[str]]:
    """The files that an LMS named, and both readings of any names that leave a doubt."""
    found = {}
    for file in files:
        every = [origin for part in file.parts if (origin := recognise(part))]
        if every:  # a name that only looks like Canvas's may be around a real download
            found[file] = next((o for o in every if o.lms != "canvas"), every[0])
    found |= _blackboard_users({f: o for f, o in found.items() if o.lms == "blackboard"})
    senders: dict[tuple[str, str], dict[File, Origin]] = defaultdict(dict)
    for file, origin in found.items():
        senders[origin.lms, origin.id or origin.name][file] = origin
    earlier: dict[str, dict[Origin, set[str]]] = defaultdict(dict)
    for student in known:
        if student.lms == "canvas" and (origin := recognise(student.handed_in)):
            earlier[origin.id][origin] = set(student.seen)
    now = [origin for origin in found.values() if origin.lms == "canvas"]
    class_now = _is_class(now)
    class_ever = _is_class(itertools.chain(now, *earlier.values()))
    wrappers = len(commonprefix([file.parts[:-1] for file in files]))
    doubts = []
    for (lms, number), theirs in senders.items():
        before = earlier[number] if lms == "canvas" else {}
        several = class_ever if before else class_now
        verdict = (
            _is_canvas(theirs, before, several, wrappers) if lms == "canvas" else _is_one(theirs)
        )
        if verdict is None and not settled:
            listed = ", ".join(sorted({origin.part for origin in [*before, *theirs.values()]})[:4])
            doubts.append(
                f"{listed}\n  --students lms:    one student, whose {lms.title()} id is {number}"
                "\n  --students files:  different students"
            )
        elif not verdict and "lms" not in settled:
            for file, origin in theirs.items():
                if lms == "canvas":
                    del found[file]
                else:
                    found[file] = replace(origin, id="")
    return found, doubts


def is_receipt(file: File) -> bool:
    origin = recognise(file.parts[-1])
    return origin is not None and origin.lms == "blackboard" and origin.rest == ".txt"


def _is_lifelike(origin: Origin) -> bool:
    return origin.order >= _REAL_UPLOAD and origin.name.lower() == origin.name


def _is_class(origins: Iterable[Origin]) -> bool:
    """A course's number, in the place of Canvas's id, would be the same for everybody."""
    every = list(origins)
    senders = {(origin.id, origin.name) for origin in list(filter(_is_lifelike, every)) or every}
    return len(dict(senders)) > 1 and len({name for _, name in senders}) > 1


def _is_canvas(
    theirs: dict[File, Origin], earlier: dict[Origin, set[str]], several: bool, wrappers: int
) -> bool | None:
    """STAT_435_1_Ana.ipynb has the form of Canvas's names too. None if it could be either.

    `earlier` has what came under this id in other runs, with the digests of that student's files.
    """
    uploads = {f: o for f, o in theirs.items() if o.rest}
    every = [origin for origin in [*earlier, *uploads.values()] if origin.rest]
    if not uploads or all(origin.late or origin.id.startswith("anon") for origin in every):
        return True
    if _shares_a_number(uploads, earlier):
        return False
    lifelike = all(map(_is_lifelike, every))
    several |= any(origin.late for origin in every)
    around = [part for f, o in theirs.items() for part in f.parts[wrappers : f.parts.index(o.part)]]
    if not ((lifelike and several) or all(map(names.is_collection, around))):
        return False  # a student's own name for a file, in a folder of their own
    called = {"".join(names.personal(origin.name)) for origin in every}
    titles = (names.personal(names.stem(o.rest)) for o in every if names.is_work(o.rest))
    people = set(filter(None, titles))
    others = {words for words in people if not any(words[0] in name for name in called)}
    one_upload = lifelike and len({origin.order for origin in every}) == 1
    first_name_stays = len(commonprefix([name[::-1] for name in called])) >= 3
    if len(called) > (2 if several or one_upload or first_name_stays else 1):
        return None
    if len(others) > (_MOST_TITLES if several and lifelike else 1):
        return None
    return lifelike or several or bool(earlier) or not people


def _shares_a_number(uploads: dict[File, Origin], earlier: dict[Origin, set[str]]) -> bool:
    """Canvas never gives one number to two uploads, though it may give one upload two names."""
    every = [*earlier, *uploads.values()]
    titles = {(o.order, names.original(names.stem(o.rest))[0]) for o in every}
    sizes = {(o.part, f.size) for f, o in uploads.items() if f.parts[-1] == o.part}
    if len(titles) > len(dict(titles)) or len(sizes) > len(dict(sizes)):
        return True
    digests: dict[int, dict[str, set[str]]] = defaultdict(dict)
    if len({origin.name for origin in every}) > 1:
        for origin, held in [*earlier.items(), *((o, {f.digest()}) for f, o in uploads.items())]:
            if held:
                digests[origin.order].setdefault(origin.name, set()).update(held)
    return any(not set.intersection(*by_name.values()) for by_name in digests.values())


def _is_one(theirs: dict[File, Origin]) -> bool | None:
    """Two names with one number are a change of name, if some of the name has stayed."""
    called = {origin.name for origin in theirs.values()}
    shared = set.intersection(*(set(name.casefold().split()) for name in called))
    group = "-" in commonprefix(list(called))
    return True if len(called) == 1 or (shared and not group) else None


def _blackboard_users(found: dict[File, Origin]) -> dict[File, Origin]:
    """Title and user may both hold underscores. A receipt opens with "Name: Full Name (user)"."""
    users = {}
    for file, origin in found.items():
        if is_receipt(file):
            with suppress(Failure):
                opening = file.read()[:1000].decode(errors="replace")
                match = re.match(r"[^:\n]*:(.*)\((.+)\)", opening)
                if match and origin.id.endswith(f"_{match[2]}"):
                    users[origin.id] = match[2], plain(match[1]) or match[2]
    heads = {origin.id for origin in found.values()}
    titles = {head.removesuffix(user) for head, (user, _) in users.items()}
    if not titles and len(heads) > 1:
        titles = {commonprefix(list(heads)).rpartition("_")[0] + "_"}
    for head in heads - users.keys():
        title = max(filter(head.startswith, titles), key=len, default=head.partition("_")[0] + "_")
        users[head] = head.removeprefix(title), head.removeprefix(title)
    return {f: replace(o, id=users[o.id][0], name=users[o.id][1]) for f, o in found.items()}


def _time(text: str) -> int:
    """Brightspace's "Mar 29, 2018 1205 PM" as a number, or 0 if it is in another language."""
    clock = re.sub(r"(20\d\d\D+\d\d?)(\d\d)\b", r"\1:\2", text, count=1)
    moment = pd.to_datetime(clock, format="mixed", errors="coerce")
    return 0 if pd.isna(moment) else int(moment.strftime("%Y%m%d%H%M"))
