"""Group the files by who handed them in. If two students might be taken for one, stop and ask.

Throughout, `choices` holds the values of --students, which answer such questions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..record.results import Failure, Student
from . import file_names, lms_names
from .files import File

_MOST_COPIES = 4  # More files than this, which differ only by a number, may be a class.
_MOST_DOUBTS_SHOWN = 5
_MOST_PATHS_SHOWN = 4

_Path = tuple[str, ...]


@dataclass
class Submission:
    """The files that one student handed in, and what their names say of that student."""

    name: str
    lms: str = ""
    lms_id: str = ""
    section: str = ""
    nameless: bool = False  # The name is one such as hw1, which might be anybody's.
    files: list[File] = field(default_factory=list)
    owner: str = ""  # the student's key, if it is known without the roster's search


def group_by_student(
    files: list[File], source_name: str, choices: set[str], known: list[Student]
) -> tuple[list[Submission], list[File]]:
    """Return the submissions, and the files that are nobody's. Each file is in exactly one place.

    `source_name` is the name of the folder or zip. `known` has the students who are in the class
    already. Their names, such as "Cy (1)", are never taken for copies of other names.
    """
    files = [inner for file in files for inner in _open_if_class_zip(file)]
    origins, doubts = lms_names.find_origins(files, choices, known)

    from_lms: dict[tuple[str, str], Submission] = {}
    download_folders = set()
    for file in sorted(origins, key=lambda file: (origins[file].order, file.age)):
        origin = origins[file]
        sender = origin.lms, origin.id or origin.name
        submission = from_lms.setdefault(sender, Submission("", origin.lms, origin.id))
        submission.name = origin.name  # The name on the newest file stays.
        submission.files.append(_with_origin(file, origin))
        for depth in range(file.parts.index(origin.part) + 1):
            download_folders.add(file.parts[:depth])

    known_names = {student.name for student in known}
    layout = _Layout(choices, known_names, doubts, download_folders, file_names.is_zip(source_name))
    title = _folder_title(source_name)
    section = (title,) if file_names.section(title) else ()
    others = [file for file in files if file not in origins]
    layout.sort_folder(others, depth=0, section=section, holds_all_work=not origins)
    if doubts:
        raise ambiguous_layout_error(doubts)
    return [*from_lms.values(), *layout.submissions.values()], layout.strays


def read_as_one_student(files: list[File]) -> list[File]:
    """Return the files that were given with --student, with what an LMS's names say of them."""
    origins, _ = lms_names.find_origins(files, {"lms"}, [])
    senders = {origin.id for origin in origins.values()}
    if len(senders) > 1 or sum(file_names.is_work(file.name) for file in files) > _MOST_COPIES:
        raise ValueError("--student is for one student's files, and these look like a class")
    return [_with_origin(file, origins[file]) if file in origins else file for file in files]


def ambiguous_layout_error(doubts: list[str]) -> ValueError:
    """Return the error that puts these questions to the instructor."""
    paragraphs = ["this can be read in two ways.", *doubts[:_MOST_DOUBTS_SHOWN]]
    if len(doubts) > _MOST_DOUBTS_SHOWN:
        paragraphs.append(f"... and {len(doubts) - _MOST_DOUBTS_SHOWN} more like these.")
    paragraphs.append(
        "Nothing was graded. Add the option that is right. If neither is right for all, put each "
        'student\'s files in one folder, and call a folder of several students "section ...".'
    )
    return ValueError("\n\n".join(paragraphs))


def describe_folder_doubt(folder: str, paths: Iterable[str]) -> str:
    """Return the question whether a folder with these paths in it is one student's or several's."""
    listed = sorted(set(paths))
    shown = ", ".join(listed[:_MOST_PATHS_SHOWN])
    if len(listed) > _MOST_PATHS_SHOWN:
        shown += ", ..."
    return (
        f"{folder}\n  --students folders:  one student, with several versions of the work"
        f"\n  --students files:    different students: {shown}"
    )


def people_named(
    paths: Iterable[_Path], folder: str, nameless_too: bool = False
) -> set[tuple[tuple[str, ...], ...]]:
    """Return the different people whom these paths inside a folder might name.

    A person is given as the words in each part of a path that could be a name. Words of the
    folder's own name do not count. With `nameless_too`, the paths that name nobody count as one
    more person.
    """
    folder_words = set(file_names.personal_words(folder))
    people = set()
    for *subfolders, file in paths:
        if not file_names.is_work(file):
            continue
        person = []
        for part in *subfolders, file_names.stem(file):
            words = tuple(w for w in file_names.personal_words(part) if w not in folder_words)
            if words and words not in person:
                person.append(words)
        if person or nameless_too:
            people.add(tuple(person))
    return people


def _with_origin(file: File, origin: lms_names.Origin) -> File:
    return replace(file, order=origin.order, late=origin.late, handed_in=origin.part)


def _open_if_class_zip(file: File) -> list[File]:
    """Return the files inside a zip that holds several students. Return any other file alone."""
    if not file_names.is_zip(file.name) or any(map(lms_names.recognise, file.parts)):
        return [file]
    try:
        members = file.members()
    except Failure:  # It will be reported as one student's unreadable file.
        return [file]
    paths = [member.parts[len(file.parts) :] for member in members]
    stem = file_names.stem(file.parts[-1])
    if not file_names.personal_words(stem) and any(lms_names.recognise(p[0]) for p in paths):
        return members
    if len(people_named(paths, stem)) > 1 or (paths and file_names.is_collection(stem)):
        return members
    return [file]


@dataclass
class _Layout:
    """Sorts the files that no LMS named into `submissions` and `strays`, from the top folder down.

    In its methods, `depth` is the index, in a file's path, of the name that is being looked at.
    `holds_all_work` says that there is no notebook outside the folder.
    """

    choices: set[str]
    known_names: set[str]
    doubts: list[str]
    download_folders: set[_Path]  # the folders around an LMS's files
    is_zipped: bool
    submissions: dict[tuple[str, ...], Submission] = field(default_factory=dict)
    strays: list[File] = field(default_factory=list)

    def sort_folder(
        self, files: list[File], depth: int, section: _Path, holds_all_work: bool
    ) -> None:
        """Sort the files of a folder that holds several students."""
        loose = []
        subfolders = defaultdict(list)
        for file in files:
            if len(file.parts) > depth + 1:
                subfolders[file.parts[depth]].append(file)
            else:
                loose.append(file)
        with_work = {file.parts[depth] for file in files if file_names.is_work(file.name)}
        copy_counts = Counter(
            file_names.split_copy_number(file_names.stem(name))[0] for name in with_work
        )
        holds_all_work = holds_all_work and len(with_work) <= 1
        have_own_folders = any(_is_clearly_one_student(fs, depth) for fs in subfolders.values())
        shared = set()
        for name, inside in subfolders.items():
            if self._holds_several_students(inside, depth, holds_all_work, have_own_folders):
                shared.add(name)
        has_sections = any(not file_names.is_collection(_folder_title(name)) for name in shared)

        for name, inside in subfolders.items():
            title = _folder_title(name)
            is_collection = file_names.is_collection(title)
            is_small_section = has_sections and _named_subfolders(_work_paths(inside, depth), title)
            if name in shared or is_small_section:
                is_section = file_names.section(title) or not (holds_all_work or is_collection)
                inner_section = (*section, title) if is_section else section
                self.sort_folder(inside, depth + 1, inner_section, holds_all_work)
            else:
                nameless = is_collection or file_names.is_nameless(title)
                self._add_files(title, inside, depth, section, copy_counts, nameless)

        # Ana.txt is Ana's only if there is an Ana, so such files are looked at last.
        for file in sorted(loose, key=_shows_a_student, reverse=True):
            name = file_names.stem(file.parts[-1])
            if _shows_a_student(file) or ("/".join(section), name) in self.submissions:
                nameless = file_names.is_nameless(name)
                self._add_files(name, [file], depth, section, copy_counts, nameless)
            elif name:
                self.strays.append(file)

    def _holds_several_students(
        self, files: list[File], depth: int, holds_all_work: bool, have_own_folders: bool
    ) -> bool:
        """Return whether the folder with these files is around students, and not one student's.

        `have_own_folders` says that a folder beside it is clearly one student's. If the answer is
        unclear, this adds to `doubts`.
        """
        folder = files[0].parts[: depth + 1]
        if folder in self.download_folders:
            return True
        title = _folder_title(folder[-1])
        work = _work_paths(files, depth)
        loose_work = [path for path in work if len(path) == 1]
        if file_names.is_collection(title):
            # Around one nameless file, the folder's name is the best name that we have.
            has_one_file = len(work) == 1 and len(loose_work) == 1
            return not (has_one_file and file_names.is_nameless(file_names.stem(work[0][0])))
        if "folders" in self.choices and loose_work:
            return False

        may_be_personal = have_own_folders or title in self.known_names
        has_own_work = any(not people_named([path], title) for path in loose_work)
        if len(_named_subfolders(work, title)) > 1 and not (may_be_personal and has_own_work):
            return True

        people = len(people_named(work, title))
        has_many_nameless = sum(not people_named([path], title) for path in work) > _MOST_COPIES
        is_named_for_many = file_names.suggests_many(title) and (holds_all_work or people > 1)
        if "files" in self.choices or is_named_for_many:
            return people > 0 or has_many_nameless
        people_needed = 1 if self.is_zipped else 2
        if holds_all_work and not may_be_personal and people >= people_needed:
            return True

        may_be_several = len(people_named(work, title, nameless_too=not may_be_personal)) > 1
        if (may_be_several or has_many_nameless) and "folders" not in self.choices:
            self.doubts.append(describe_folder_doubt("/".join(folder), map("/".join, work)))
            return False
        return people > 1

    def _add_files(
        self,
        name: str,
        files: list[File],
        depth: int,
        section: _Path,
        copy_counts: Counter[str],
        nameless: bool,
    ) -> None:
        """Add the files to the submission of this name. "Ana (1)" is usually a copy of Ana's."""
        owner, copy_number = file_names.split_copy_number(name)
        if nameless or name in self.known_names or copy_counts[owner] > _MOST_COPIES:
            owner = name
            copy_number = 0
        section_name = "/".join(section)
        key: tuple[str, ...] = (section_name, owner)
        if nameless:  # Two files called hw1.ipynb are never taken for one student's.
            key += files[0].parts[: depth + 1]
        if key not in self.submissions:
            self.submissions[key] = Submission(
                owner or "?", section=section_name, nameless=nameless
            )
        self.submissions[key].files += [replace(file, order=copy_number) for file in files]


def _folder_title(folder: str) -> str:
    """Return the name of a folder, or of a zip without its ending."""
    return file_names.stem(folder) if file_names.is_zip(folder) else folder


def _shows_a_student(file: File) -> bool:
    """Return whether this file is reason enough to give its owner a row."""
    return bool(file.parts[-1]) and not file_names.is_paperwork(file.parts[-1])


def _work_paths(files: list[File], depth: int) -> list[_Path]:
    """Return the paths of the notebooks and zips among the files, inside the folder at `depth`."""
    return [file.parts[depth + 1 :] for file in files if file_names.is_work(file.name)]


def _is_clearly_one_student(files: list[File], depth: int) -> bool:
    """Return whether only the folder's name could be a person's, as in Ana/hw1.ipynb."""
    title = _folder_title(files[0].parts[depth])
    work = _work_paths(files, depth)
    return bool(work) and not file_names.is_collection(title) and not people_named(work, title)


def _named_subfolders(work: list[_Path], folder: str) -> set[str]:
    """Return the subfolders that hold work and could be named after somebody else."""
    folder_words = set(file_names.personal_words(folder))
    subfolders = {path[0] for path in work if len(path) > 1}
    return {
        name
        for name in subfolders
        if set(file_names.personal_words(_folder_title(name))) - folder_words
    }
