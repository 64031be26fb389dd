"""The names that learning management systems (LMS) give to the files in a download."""

# ruff: noqa: RUF071
# (commonprefix is meant to compare by characters, or by the parts of paths.)

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os.path import commonprefix

import pandas as pd

from ..record.results import Failure, Student
from . import file_names
from .files import File, normalize_name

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
# The student's own name for a file comes last in Canvas's, and may look like another LMS's.
_SURELY_CANVAS = re.compile(r"[^\W_A-Z]+_(LATE_)?\d+_\d{5,}_(?!attempt_)")
_DATE = re.compile(r"20\d\d_\d\d?_\d\d?[T_.]")  # as in otter's exports, and not Canvas's numbers
_SMALLEST_REAL_UPLOAD = 10_000  # Canvas numbers all the files of a site in one series.
_MOST_TITLES = 3  # different names that one student gives to the files of one homework
_SHORTEST_FIRST_NAME = 3  # letters
_MOST_NAMES_SHOWN = 4
_RECEIPT_OPENING = 1000  # bytes


@dataclass(frozen=True)
class Origin:
    """What an LMS wrote into one part of a path."""

    lms: str
    id: str  # the student's
    name: str  # the student's
    order: int  # the upload's number or time
    late: bool
    part: str  # the whole part of the path
    rest: str  # the student's own name for the file


_Earlier = dict[Origin, set[str]]  # a name from an earlier run, with that student's files' digests


def recognise(part: str) -> Origin | None:
    """Return what this name of a file or folder says, if it has the form of an LMS's, or None.

    For Blackboard, the id still has the assignment's title in front. `find_origins` removes that.
    """
    systems = ["canvas"] if _SURELY_CANVAS.match(part) else list(_PATTERNS)
    for lms in systems:
        match = re.fullmatch(_PATTERNS[lms], part)
        if match is None:
            continue
        if lms == "canvas" and _DATE.match(part, match.start("id")):
            return None
        fields = defaultdict(str, match.groupdict(""))
        if fields["time"]:
            order = _parse_brightspace_time(fields["time"])
        else:
            order = int(fields["order"].replace("-", "") or 0)
        name = fields["name"].strip() or fields["id"]
        return Origin(lms, fields["id"], name, order, bool(fields["late"]), part, fields["rest"])
    return None


def find_origins(
    files: list[File], choices: set[str], known: Iterable[Student]
) -> tuple[dict[File, Origin], list[str]]:
    """Return the origin of each file that an LMS named, and questions for the instructor.

    A question is asked where the files with one id may be from one student or from several.
    `choices` holds the values of --students, which answer it.
    """
    origins = _recognise_files(files)
    senders: dict[tuple[str, str], dict[File, Origin]] = defaultdict(dict)
    for file, origin in origins.items():
        senders[origin.lms, origin.id or origin.name][file] = origin
    earlier_by_id = _earlier_canvas_names(known)
    from_canvas = [origin for origin in origins.values() if origin.lms == "canvas"]
    is_class_now = _has_several_senders(from_canvas)
    is_class_ever = _has_several_senders([*from_canvas, *itertools.chain(*earlier_by_id.values())])
    common_depth = len(commonprefix([file.parts[:-1] for file in files]))

    doubts = []
    for (lms, sender), theirs in senders.items():
        if lms == "canvas":
            earlier = earlier_by_id.get(sender, {})
            is_class = is_class_ever if earlier else is_class_now
            is_one_student = _is_from_canvas(theirs, earlier, is_class, common_depth)
        else:
            earlier = {}
            is_one_student = _is_one_student(theirs.values())
        if is_one_student is None and not choices:
            doubts.append(_describe_doubt(lms, sender, [*earlier, *theirs.values()]))
        elif not is_one_student and "lms" not in choices:
            for file, origin in theirs.items():
                if lms == "canvas":
                    del origins[file]
                else:
                    origins[file] = replace(origin, id="")
    return origins, doubts


def is_receipt(file: File) -> bool:
    """Return whether this is the text file that Blackboard adds to each attempt."""
    origin = recognise(file.parts[-1])
    return origin is not None and origin.lms == "blackboard" and origin.rest == ".txt"


def _recognise_files(files: list[File]) -> dict[File, Origin]:
    origins = {}
    for file in files:
        found = [origin for origin in map(recognise, file.parts) if origin]
        # A name that only looks like Canvas's may be around another LMS's download.
        not_canvas = [origin for origin in found if origin.lms != "canvas"]
        if found:
            origins[file] = (not_canvas or found)[0]
    blackboard = {file: origin for file, origin in origins.items() if origin.lms == "blackboard"}
    return origins | _split_blackboard_users(blackboard)


def _earlier_canvas_names(known: Iterable[Student]) -> dict[str, _Earlier]:
    """Return what came from Canvas in earlier runs, by the student's id."""
    by_id: dict[str, _Earlier] = defaultdict(dict)
    for student in known:
        origin = recognise(student.handed_in) if student.lms == "canvas" else None
        if origin:
            by_id[origin.id][origin] = set(student.seen)
    return by_id


def _describe_doubt(lms: str, sender: str, origins: list[Origin]) -> str:
    listed = ", ".join(sorted({origin.part for origin in origins})[:_MOST_NAMES_SHOWN])
    return (
        f"{listed}\n  --students lms:    one student, whose {lms.title()} id is {sender}"
        "\n  --students files:  different students"
    )


def _is_realistic(origin: Origin) -> bool:
    """Return whether this has a long upload number and a name in lower case, as Canvas's do."""
    return origin.order >= _SMALLEST_REAL_UPLOAD and origin.name.lower() == origin.name


def _has_several_senders(origins: list[Origin]) -> bool:
    """Return whether both ids and names differ. A course's number would be the same in all."""
    origins = list(filter(_is_realistic, origins)) or origins
    ids = {origin.id for origin in origins}
    names = {origin.name for origin in origins}
    return len(ids) > 1 and len(names) > 1


def _is_from_canvas(
    theirs: dict[File, Origin], earlier: _Earlier, is_class: bool, common_depth: int
) -> bool | None:
    """Return whether Canvas named these files, which have one id, or None if that is unclear.

    A student's own name for a file, such as STAT_435_1_Ana.ipynb, can have the same form.
    `is_class` says that other files have other ids. `common_depth` is the number of folders that
    are around all the files.
    """
    uploads = {file: origin for file, origin in theirs.items() if origin.rest}
    origins = [origin for origin in [*earlier, *uploads.values()] if origin.rest]
    if not uploads or all(origin.late or origin.id.startswith("anon") for origin in origins):
        return True
    if _reuses_an_upload_number(uploads, earlier):
        return False

    is_realistic = all(map(_is_realistic, origins))
    is_class = is_class or any(origin.late for origin in origins)
    folders: list[str] = []
    for file, origin in theirs.items():
        folders += file.parts[common_depth : file.parts.index(origin.part)]
    in_personal_folder = not all(map(file_names.is_collection, folders))
    if in_personal_folder and not (is_realistic and is_class):
        return False

    # One student may have two names in front of the id, after a change of name.
    names = {"".join(file_names.personal_words(origin.name)) for origin in origins}
    is_one_upload = is_realistic and len({origin.order for origin in origins}) == 1
    common_ending = commonprefix([name[::-1] for name in names])  # Canvas puts the first name last.
    may_be_renamed = is_class or is_one_upload or len(common_ending) >= _SHORTEST_FIRST_NAME
    if len(names) > (2 if may_be_renamed else 1):
        return None

    # The students' own names for the files may name people too.
    titles = [file_names.stem(origin.rest) for origin in origins if file_names.is_work(origin.rest)]
    people = {file_names.personal_words(title) for title in titles} - {()}
    other_people = [words for words in people if not any(words[0] in name for name in names)]
    if len(other_people) > (_MOST_TITLES if is_class and is_realistic else 1):
        return None
    return is_realistic or is_class or bool(earlier) or not people


def _reuses_an_upload_number(uploads: dict[File, Origin], earlier: _Earlier) -> bool:
    """Return whether two different files have one upload number, which Canvas never allows.

    Canvas may give one upload two names, if the student's name changes between downloads.
    """
    origins = [*earlier, *uploads.values()]
    titles = defaultdict(set)
    for origin in origins:
        title, _ = file_names.split_copy_number(file_names.stem(origin.rest))
        titles[origin.order].add(title)
    sizes = defaultdict(set)
    for file, origin in uploads.items():
        if file.parts[-1] == origin.part:
            sizes[origin.part].add(file.size)
    if any(len(different) > 1 for different in titles.values()):
        return True
    if any(len(different) > 1 for different in sizes.values()):
        return True
    if len({origin.name for origin in origins}) == 1:
        return False

    contents = list(earlier.items())
    contents += [(origin, {file.digest()}) for file, origin in uploads.items()]
    by_number: dict[int, dict[str, set[str]]] = defaultdict(dict)  # number -> name -> digests
    for origin, digests in contents:
        if digests:
            by_number[origin.order].setdefault(origin.name, set()).update(digests)
    return any(not set.intersection(*by_name.values()) for by_name in by_number.values())


def _is_one_student(origins: Iterable[Origin]) -> bool | None:
    """Return True if the names under one id are the same or share a word, and else None."""
    names = {origin.name for origin in origins}
    shared_words = set.intersection(*(set(name.casefold().split()) for name in names))
    is_group = "-" in commonprefix(list(names))  # Moodle calls a member "Group-Name".
    if len(names) == 1 or (shared_words and not is_group):
        return True
    return None


def _split_blackboard_users(origins: dict[File, Origin]) -> dict[File, Origin]:
    """Return the origins with the user as their id, in place of "title_user".

    Both title and user may hold underscores. A receipt says where to split. Without one, the title
    is what other receipts give, or what all the names begin with.
    """
    users = {}  # "title_user" -> the user and the full name
    for file, origin in origins.items():
        receipt = _read_receipt(file)
        if receipt and origin.id.endswith(f"_{receipt[0]}"):
            users[origin.id] = receipt
    prefixes = {origin.id for origin in origins.values()}
    titles = {prefix.removesuffix(user) for prefix, (user, _) in users.items()}
    if not titles and len(prefixes) > 1:
        titles = {commonprefix(list(prefixes)).rpartition("_")[0] + "_"}
    for prefix in prefixes - users.keys():
        first_word = prefix.partition("_")[0] + "_"
        title = max(filter(prefix.startswith, titles), key=len, default=first_word)
        user = prefix.removeprefix(title)
        users[prefix] = user, user
    result = {}
    for file, origin in origins.items():
        user, name = users[origin.id]
        result[file] = replace(origin, id=user, name=name)
    return result


def _read_receipt(file: File) -> tuple[str, str] | None:
    """Return the user and the name from a receipt's "Name: Full Name (user)", or None."""
    if not is_receipt(file):
        return None
    try:
        opening = file.read()[:_RECEIPT_OPENING].decode(errors="replace")
    except Failure:
        return None
    match = re.match(r"[^:\n]*:(?P<name>.*)\((?P<user>.+)\)", opening)
    if match is None:
        return None
    return match["user"], normalize_name(match["name"]) or match["user"]


def _parse_brightspace_time(text: str) -> int:
    """Return "Mar 29, 2018 1205 PM" as 201803291205, or 0 if it is in another language."""
    with_colon = re.sub(r"(20\d\d\D+\d\d?)(\d\d)\b", r"\1:\2", text, count=1)
    moment = pd.to_datetime(with_colon, format="mixed", errors="coerce")
    return 0 if pd.isna(moment) else int(moment.strftime("%Y%m%d%H%M"))
