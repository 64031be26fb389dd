"""Who handed in which files. Two students are never taken for one: in doubt, we stop and ask."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..record.results import Failure, Student
from . import lms, names
from .files import File

_MOST_COPIES = 4  # more files than this, which differ only by a number, may be a class


@dataclass
class Submission:
    """`nameless` is for a file such as hw1.ipynb, which might be anybody's."""

    name: str
    lms: str = ""
    lms_id: str = ""
    section: str = ""
    nameless: bool = False
    files: list[File] = field(default_factory=list)


def by_student(
    files: list[File], source: str, settled: set[str], known: list[Student]
) -> tuple[list[Submission], list[File]]:
    """The students, and the files that are nobody's. Each file is in exactly one of these places.

    `source` is the name of the folder or zip. `settled` has the values of --students, and `known`
    the students that the class has already, whose names are never taken for copies of others.
    """
    files = [inner for file in files for inner in _opened_if_a_class(file)]
    origins, doubts = lms.origins(files, settled, known)
    found: dict[tuple[str, str], Submission] = {}
    for file, origin in sorted(origins.items(), key=lambda pair: (pair[1].order, pair[0].age)):
        key = origin.lms, origin.id or origin.name
        submission = found.setdefault(key, Submission("", origin.lms, origin.id))
        submission.name = origin.name  # the newest
        submission.files.append(_named(file, origin))
    downloads = {f.parts[:i] for f, o in origins.items() for i in range(f.parts.index(o.part) + 1)}
    layout = _Layout(settled, {s.name for s in known}, doubts, downloads, names.is_zip(source))
    section = (_title(source),) * bool(names.section(_title(source)))
    layout.sort([file for file in files if file not in origins], 0, section, not origins)
    if doubts:
        raise two_readings(doubts)
    return [*found.values(), *layout.students.values()], layout.strays


def all_of_one(files: list[File]) -> list[File]:
    """Files that the instructor says are one student's, with what an LMS's names say of them."""
    origins, _ = lms.origins(files, {"lms"}, [])
    senders = {origin.id for origin in origins.values()}
    if len(senders) > 1 or sum(names.is_work(file.name) for file in files) > _MOST_COPIES:
        raise ValueError("--student is for one student's files, and these look like a class")
    return [_named(file, origins[file]) if file in origins else file for file in files]


def two_readings(doubts: list[str]) -> ValueError:
    more = [f"... and {len(doubts) - 5} more like these."] * (len(doubts) > 5)
    advice = (
        "Nothing was graded. Add the option that is right. If neither is right for all, put each "
        'student\'s files in one folder, and call a folder of several students "section ...".'
    )
    return ValueError("\n\n".join(["this can be read in two ways.", *doubts[:5], *more, advice]))


def folder_doubt(folder: str, inside: Iterable[str]) -> str:
    listed = sorted(set(inside))
    shown = ", ".join(listed[:4]) + ", ..." * (len(listed) > 4)
    return (
        f"{folder}\n  --students folders:  one student, with several versions of the work"
        f"\n  --students files:    different students: {shown}"
    )


def people(
    paths: Iterable[tuple[str, ...]], folder: str, nameless_too: bool = False
) -> set[tuple[tuple[str, ...], ...]]:
    """The different people whom these paths inside a folder might name, apart from its owner.

    With `nameless_too`, all the paths that name nobody else count as one more person.
    """
    own = set(names.personal(folder))
    found = set()
    for *folders, file in paths:
        if names.is_work(file):
            parts = (names.personal(part) for part in (*folders, names.stem(file)))
            others = (tuple(word for word in words if word not in own) for words in parts)
            found.add(tuple(dict.fromkeys(filter(None, others))))
    return found if nameless_too else found - {()}


def _named(file: File, origin: lms.Origin) -> File:
    return replace(file, order=origin.order, late=origin.late, handed_in=origin.part)


def _opened_if_a_class(file: File) -> list[File]:
    """A zip among the files may be one student's, or a download of many."""
    if names.is_zip(file.name) and not any(map(lms.recognise, file.parts)):
        with suppress(Failure):  # it is reported as a student's
            members = file.members()
            depth = len(file.parts)
            paths = [member.parts[depth:] for member in members]
            stem = names.stem(file.parts[-1])
            download = not names.personal(stem) and any(lms.recognise(path[0]) for path in paths)
            if download or len(people(paths, stem)) > 1 or (paths and names.is_collection(stem)):
                return members
    return [file]


@dataclass
class _Layout:
    """Sorts the files that no LMS named, from the top folder down."""

    settled: set[str]
    known: set[str]
    doubts: list[str]
    downloads: set[tuple[str, ...]]  # the folders around an LMS's files
    zipped: bool
    students: dict[tuple[str, ...], Submission] = field(default_factory=dict)
    strays: list[File] = field(default_factory=list)

    def sort(self, files: list[File], depth: int, section: tuple[str, ...], whole: bool) -> None:
        """These are in a folder of students. `whole` says that there is no work outside it."""
        loose = [file for file in files if len(file.parts) == depth + 1]
        folders = defaultdict(list)
        for file in files:
            if len(file.parts) > depth + 1:
                folders[file.parts[depth]].append(file)
        with_work = {file.parts[depth] for file in files if names.is_work(file.name)}
        whole = whole and len(with_work) <= 1
        personal = any(_is_plainly_one(inside, depth) for inside in folders.values())
        many = {n: self._holds_many(each, depth, whole, personal) for n, each in folders.items()}
        sections = any(many[name] and not names.is_collection(_title(name)) for name in many)
        copies = Counter(names.original(names.stem(part))[0] for part in with_work)
        for name, inside in folders.items():
            title = _title(name)
            if many[name] or (sections and _named_subfolders(_work(inside, depth), title)):
                apart = bool(names.section(title)) or not (whole or names.is_collection(title))
                self.sort(inside, depth + 1, section + (title,) * apart, whole)
            else:
                nameless = names.is_collection(title) or names.is_nameless(title)
                self._give(title, inside, depth, section, copies, nameless)
        for file in sorted(loose, key=_is_sign, reverse=True):
            name = names.stem(file.parts[-1])
            if _is_sign(file) or ("/".join(section), name) in self.students:
                self._give(name, [file], depth, section, copies, names.is_nameless(name))
            elif name:
                self.strays.append(file)

    def _holds_many(self, files: list[File], depth: int, whole: bool, personal: bool) -> bool:
        """Whether this folder is around students, and not one student's own.

        `personal` says that some student has a folder of their own beside it.
        """
        name = _title(files[0].parts[depth])
        work = _work(files, depth)
        named = people(work, name)
        personal = personal or name in self.known
        if files[0].parts[: depth + 1] in self.downloads:
            return True
        if names.is_collection(name):  # around one nameless file, its name is the best we have
            return [len(p) == 1 and names.is_nameless(names.stem(p[0])) for p in work] != [True]
        if "folders" in self.settled and any(len(path) == 1 for path in work):
            return False
        has_its_own = any(len(path) == 1 and not people([path], name) for path in work)
        if len(_named_subfolders(work, name)) > 1 and not (personal and has_its_own):
            return True
        crowd = sum(not people([path], name) for path in work) > _MOST_COPIES
        if "files" in self.settled or (names.suggests_many(name) and (whole or len(named) > 1)):
            return bool(named) or crowd
        if whole and not personal and len(named) > (0 if self.zipped else 1):
            return True
        several = len(people(work, name, nameless_too=not personal)) > 1
        if (several or crowd) and "folders" not in self.settled:
            folder = "/".join(files[0].parts[: depth + 1])
            self.doubts.append(folder_doubt(folder, map("/".join, work)))
            return False
        return len(named) > 1

    def _give(
        self,
        name: str,
        files: list[File],
        depth: int,
        section: tuple[str, ...],
        copies: Counter[str],
        nameless: bool,
    ) -> None:
        first, number = names.original(name)
        if nameless or name in self.known or copies[first] > _MOST_COPIES:
            first = name
            number = 0
        where = "/".join(section)
        key = (where, first, *files[0].parts[: depth + 1] * nameless)
        student = Submission(first or "?", section=where, nameless=nameless)
        self.students.setdefault(key, student).files += [replace(f, order=number) for f in files]


def _title(folder: str) -> str:
    return names.stem(folder) if names.is_zip(folder) else folder


def _is_sign(file: File) -> bool:
    """Whether this shows that a student is there."""
    return bool(file.parts[-1]) and not names.is_paperwork(file.parts[-1])


def _work(files: list[File], depth: int) -> list[tuple[str, ...]]:
    return [file.parts[depth + 1 :] for file in files if names.is_work(file.name)]


def _is_plainly_one(files: list[File], depth: int) -> bool:
    """Such as Ana/hw1.ipynb, where only the folder's name could be a person's."""
    name = _title(files[0].parts[depth])
    work = _work(files, depth)
    return bool(work) and not (names.is_collection(name) or people(work, name))


def _named_subfolders(work: list[tuple[str, ...]], folder: str) -> set[str]:
    """Those that hold work, and could be a person's."""
    own = set(names.personal(folder))
    return {path[0] for path in work if path[1:] and set(names.personal(_title(path[0]))) - own}
