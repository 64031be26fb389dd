"""Who handed in which files, from their names alone."""

import os
import random
from pathlib import Path

import pytest

from slt_teach._grading.intake import files as reading
from slt_teach._grading.intake.files import File, read_folder_or_zip
from slt_teach._grading.intake.roster import Roster
from slt_teach._grading.intake.submissions import Submission, group_by_student

from ..support.term import lay_out, zipped

EXPORT = "hw1_two_learners_2026_10_05T09_15_02_123456.zip"
ATTEMPT = "attempt_2026-10-01-11-52-07"


def listed(paths):
    """Files that hold their own names."""
    return [File(tuple(p.split("/")), len(p), (i,), p.encode) for i, p in enumerate(paths)]


def students(paths, *settled):
    """Each student, as "section/name id", with how many files they have."""
    found, strays = group_by_student(listed(paths.split(", ")), "in", set(settled), [])
    said = [
        f"{s.section}/{s.name} {s.lms_id}".strip("/ ") + "+" * (len(s.files) - 1) for s in found
    ]
    return ", ".join(sorted(said) + [f"[{file.name}]" for file in strays])


def found_in(source):
    with read_folder_or_zip(source, Path("out")) as files:
        return {(s.name, s.lms_id) for s in group_by_student(files, source.name, set(), [])[0]}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of the folder"])
@pytest.mark.parametrize(
    ("name", "student", "lms_id"),
    [
        ("Zoe\u0308 A.B.ipynb", "Zoë A.B", ""),
        ("a_2026_10_05_final.ipynb", "a_2026_10_05_final", ""),
        ("b c/week 3/renamed.IPYNB", "b c", ""),
        ("d/hw1.ipynb.json", "d", ""),
        (EXPORT, EXPORT[:-4], ""),
        ("ångström_4021_88113_hw1_two_learners-1.ipynb", "ångström", "4021"),
        ("van_e_LATE_17_5_hw_1_2_x.ipynb", "van_e", "17"),
        (f"f_4022_88114_{EXPORT}", "f", "4022"),
        ("LATE_anon_a3Xk9_7_hw1.ipynb", "anon_a3Xk9", "anon_a3Xk9"),
        ("G H_311_assignsubmission_file_/hw1.ipynb", "G H", "311"),
        (f"Participant_312_assignsubmission_file/{EXPORT}", "Participant", "312"),
        ("I J_313_assignsubmission_file_hw_1_2_x.ipynb", "I J", "313"),
        ("Team 2_7_assignsubmission_file/hw1.ipynb", "Team 2", "7"),
        ("Default group_assignsubmission_file/hw1.ipynb", "Default group", ""),
        (f"Homework 1_k_lee_{ATTEMPT}_hw1.ipynb", "k_lee", "k_lee"),
        ("13394-80551 - Mary-Ann Li - Mar 29, 2018 1205 PM - a - b.ipynb", "Mary-Ann Li", "13394"),
        ("13395-80551 - M N- 29 March 2018 905 AM/hw1.ipynb", "M N", "13395"),
        ("team_1_312_900072_hw1.ipynb", "team_1", "312"),
        ("12_31200_900072_hw1.ipynb", "12", "31200"),
        ("o_4021_900072_20261234_hw1.ipynb", "o", "4021"),
        ("p_311_900072_hw1_final_2026-10-01-11-52-07.ipynb", "p", "311"),
        (f"hw_1_20261234_{ATTEMPT}_hw1.ipynb", "1_20261234", "1_20261234"),
        ("Ana.ipynb.json", "Ana", ""),
        ("Ana (1).ipynb", "Ana", ""),
    ],
)
def test_layouts(tmp_path, packing, name, student, lms_id):
    litter = [".DS_Store", "__MACOSX/._z.ipynb", ".ipynb_checkpoints/z-checkpoint.ipynb"]
    files = dict.fromkeys([name, "z.ipynb", *litter], zipped({"hw1.ipynb": b""}))
    source = tmp_path / "class"
    if packing == "folder":
        lay_out(source, files)
    else:
        source = source.with_suffix(".zip")
        top = "" if packing == "zip" else "autumn/to grade/"
        source.write_bytes(zipped({top + name: content for name, content in files.items()}))
    assert found_in(source) == {(student, lms_id), ("z", "")}


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("class/Ana.ipynb, class/Bo.ipynb, Cy.ipynb", "Ana, Bo, Cy"),
        ("class/Ana.ipynb, class/Bo.ipynb, roster.csv", "Ana, Bo, [roster.csv]"),
        ("mine/Ana.ipynb, mine/Bo.ipynb, roster.xlsx", "Ana, Bo, [roster.xlsx]"),
        ("x/y/Ana.ipynb, x/y/Bo.ipynb", "Ana, Bo"),
        ("section-a/Ana.ipynb, section-a/Bo.ipynb, section-b/Ana.ipynb",
         "section-a/Ana, section-a/Bo, section-b/Ana"),
        ("mon/Ana/hw1.ipynb, mon/Bo/hw1.ipynb, tue/Cy/hw1.ipynb", "mon/Ana, mon/Bo, tue/Cy"),
        ("a/b/c/Ana/work/hw1.ipynb, a/b/c/Bo/hw1.ipynb", "Ana, Bo"),
        ("STAT_435_1_Ana.ipynb, STAT_435_1_Bo.ipynb", "STAT_435_1_Ana, STAT_435_1_Bo"),
        ("STAT_435_1_Ana.ipynb", "STAT_435_1_Ana"),
        ("a/hw_1_2_x.ipynb, b/hw_1_2_x.ipynb", "a, b"),
        ("Ana_435_1_hw1.ipynb, Bo_435_1_hw1.ipynb", "Ana_435_1_hw1, Bo_435_1_hw1"),
        ("a/a_435_20261001_hw1.ipynb, b/b_435_20261002_hw1.ipynb", "a, b"),
        ("Ana/hw1.ipynb, Ana/ridge.ipynb, Bo/hw1.ipynb", "Ana+, Bo"),
        ("Ana/part1/hw1.ipynb, Ana/part2/hw1.ipynb, Bo/hw1.ipynb", "Ana+, Bo"),
        ("a/stat_435_20261001_hw1.ipynb, b/stat_435_20261002_hw1.ipynb", "a, b"),
        ("all/a_12_88113_x.ipynb, late/b_LATE_13_88114_x.ipynb", "a 12, b 13"),
        ("roeana_12_88113_hw1.ipynb, leeana_12_88200_hw1-1.ipynb", "leeana 12+"),
        ("Ana Roe_3_assignsubmission_file/a.ipynb, Ana Lee_3_assignsubmission_file/a.ipynb",
         "Ana Lee 3+"),
        ("Ana.ipynb, Ana (1).ipynb, Ana - Copy.ipynb, Ana.pdf, Ana.csv, Bo.pdf", "Ana++++, Bo"),
        ("class/Ana.ipynb, late/Ana.ipynb, Ann.ipynb, ann.ipynb", "Ana+, Ann, ann"),
        ("hw1.ipynb, hw1 (1).ipynb, late/hw1.ipynb", "hw1, hw1 (1), late"),
        ("a/first.ipynb, a/second.ipynb", "a+"),
        ("Ana/hw1.ipynb, Ana/Ana_hw1_final (2).ipynb, Ana/old/hw1-1.ipynb, Bo.ipynb", "Ana++, Bo"),
        ("Ana/slt/01_least_squares.ipynb, Ana/slt/hw2_dimension_and_structure.ipynb, Bo.ipynb",
         "Ana+, Bo"),
        ("export/submission_1/hw1.ipynb, export/submission_2/hw1.ipynb",
         "submission_1, submission_2"),
        ("1-2 - Ana Roe - 1 Oct 2026 905 AM - a.ipynb, index.html", "Ana Roe 1, [index.html]"),
        (f"HW_1_ana_{ATTEMPT}_a.ipynb, HW_1_b_o_{ATTEMPT}_a.ipynb", "ana ana, b_o b_o"),
    ],
)  # fmt: skip
def test_nobody_is_merged_or_split(paths, expected):
    assert students(paths) == expected


@pytest.mark.parametrize(
    ("paths", "one", "as_one", "as_many"),
    [
        ("mon/Ana.ipynb, mon/Bo.ipynb, Cy.ipynb", "folders", "Cy, mon+", "Cy, mon/Ana, mon/Bo"),
        ("x/y/Ana.ipynb, x/y/Bo.ipynb, Cy.ipynb", "folders", "Cy, x/y+", "Cy, x/y/Ana, x/y/Bo"),
        ("mon/hw1.ipynb, mon/Bo.ipynb, Cy.ipynb", "folders", "Cy, mon+", "Cy, mon/Bo, mon/hw1"),
        ("Ana/hw1.ipynb, Ana/x/a.ipynb, Ana/y/a.ipynb, Bo/hw1.ipynb",
         "folders", "Ana++, Bo", "Ana/hw1, Ana/x/a, Ana/y/a, Bo"),
        ("s_4_70001_ana.ipynb, s_4_70002_bo.ipynb, hw_1_2_cy.ipynb",
         "lms", "hw 1, s 4+", "hw_1_2_cy, s_4_70001_ana, s_4_70002_bo"),
        ("a_4_70001_hw1.ipynb, b_4_70002_hw1.ipynb", "lms", "b 4+", "a_4_70001_hw1, b_4_70002_hw1"),
        ("s_4_1_ana.ipynb, s_4_2_bo.ipynb", "lms", "s 4+", "s_4_1_ana, s_4_2_bo"),
        ("s_4_70001_ana.ipynb, s_4_70002_bo.ipynb", "lms", "s 4+", "s_4_70001_ana, s_4_70002_bo"),
        ("T 1-Ana_7_assignsubmission_file/a.ipynb, T 1-Bo_7_assignsubmission_file/a.ipynb",
         "lms", "T 1-Bo 7+", "T 1-Ana, T 1-Bo"),
    ],
)  # fmt: skip
def test_two_readings_are_shown_and_an_option_settles_them(paths, one, as_one, as_many):
    with pytest.raises(ValueError, match=f"(?s)two ways.*--students {one}:.*--students files:"):
        students(paths)
    assert (students(paths, one), students(paths, "files")) == (as_one, as_many)


def test_a_zip_among_the_files_may_be_a_download_or_a_student(tmp_path):
    files = {
        "submissions.zip": zipped({"a_1_70001_x.ipynb": b"", "b_2_70002_x.ipynb": b""}),
        "Homework 1 Download.zip": zipped({"Di_4_assignsubmission_file/x.ipynb": b""}),
        "Section B.zip": zipped({"Ed.ipynb": b""}),
        "Cy.zip": zipped({"hw1.ipynb": b"", "hw1 old.ipynb": b""}),
    }
    expected = {("a", "1"), ("b", "2"), ("Di", "4"), ("Ed", ""), ("Cy", "")}
    assert found_in(lay_out(tmp_path, files)) == expected


def test_blackboards_receipt_gives_the_name_and_splits_title_from_user(tmp_path):
    receipt = "Name: Ana Díaz (a_diaz)\r\nAssignment: HW_1\r\n".encode()
    files = {f"HW_1_a_diaz_{ATTEMPT}.txt": receipt, f"HW_1_a_diaz_{ATTEMPT}_hw1.ipynb": b""}
    files[f"HW_1_a_lee_{ATTEMPT}_hw1.ipynb"] = b""
    assert found_in(lay_out(tmp_path, files)) == {("Ana Díaz", "a_diaz"), ("a_lee", "a_lee")}


def test_an_empty_folder_is_a_student_on_disk_and_in_a_zip(tmp_path):
    (lay_out(tmp_path / "class", {"a/hw1.ipynb": b""}) / "b").mkdir()
    (tmp_path / "class.zip").write_bytes(zipped({"a/": b"", "a/hw1.ipynb": b"", "b/": b""}))
    assert (
        found_in(tmp_path / "class") == found_in(tmp_path / "class.zip") == {("a", ""), ("b", "")}
    )


def test_a_folder_that_cannot_be_listed_stops_the_run(tmp_path, monkeypatch):
    def scandir(path, usual=os.scandir):
        if Path(path).name == "Bo":
            raise PermissionError(13, "Permission denied", path)
        return usual(path)

    lay_out(tmp_path, {"Ana/hw1.ipynb": b"", "Bo/hw1.ipynb": b""})
    with monkeypatch.context() as patch, pytest.raises(PermissionError, match="Bo"):
        patch.setattr(os, "scandir", scandir)
        found_in(tmp_path)


def test_a_class_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "LARGEST_CLASS", (2**20, 10))
    (tmp_path / "class.zip").write_bytes(zipped({"a.ipynb": bytes(2**21)}))
    with pytest.raises(ValueError, match="the limit is 1 MB"):
        found_in(tmp_path / "class.zip")


def test_each_student_has_a_safe_file_name_of_their_own():
    names, roster = ["Ann", "ann", "a b", "a_b", "CON", "=<>", "字" * 80, *["Bo"] * 3], Roster([])
    keys = {roster.enrol(Submission(name)).key.casefold() for name in names}
    assert len(keys) == len(names) and "con" not in keys
    assert all(key.replace("_", "").isalnum() and len(key.encode()) < 240 for key in keys)


PEOPLE = [
    "Ana",
    "Ana Li",
    "Li Ana",
    "Bo",
    "Bob",
    "Zoë",
    "Summer",
    "Mark",
    "s1",
    "s2",
    "1001",
    "1002",
]
NAMINGS = [
    "{name}.ipynb",
    "{name}.ipynb.json",
    "hw1_{name}.ipynb",
    "{name}/hw1.ipynb",
    "{name}/homework/hw1_two_learners.ipynb",
    "STAT_435_1_{name}.ipynb",
    "stat_435_{i}_{name}.ipynb",
    "stat_435_1000{i}_{name}.ipynb",
    "{name}_435_1_hw1.ipynb",
    "{squashed}_{i}_7000{i}_hw1.ipynb",
    "{name}_{i}_assignsubmission_file/hw1.ipynb",
    "Team 1-{name}_{i}_assignsubmission_file_hw1.ipynb",
    "HW_1_u_{i}_attempt_2026-10-01-11-52-07_hw1.ipynb",
    "{i}-80551 - {name} - Oct 1, 2026 1205 PM - hw1.ipynb",
]
AROUND = ["", "", "class/", "late/", "section-a/", "section-b/", "monday/", "x/y/", "lab 2/"]


@pytest.mark.parametrize("seed", range(4))
def test_no_two_students_ever_share_a_row_and_no_file_is_lost(seed):
    """A generated class arrives in two runs. Each gives every file a place, or stops and asks."""
    rng, asked = random.Random(seed), 0
    for _ in range(100):
        namings, folders = rng.sample(NAMINGS, rng.choice([1, 1, 2])), rng.sample(AROUND, 2)
        wrapper, owners = rng.choice(["", "export/", "export/autumn/"]), {}
        for i, name in enumerate(rng.sample(PEOPLE, rng.randint(2, 8)), 1):
            own = rng.choice(namings).format(name=name, i=i, squashed=name.replace(" ", "").lower())
            path = wrapper + rng.choice(folders) + own
            owners |= dict.fromkeys(
                [path, path.replace(".ipynb", " (1).ipynb")][: rng.choice([1, 1, 2])], name
            )
        paths, cut, roster, rows = list(owners), rng.randint(1, len(owners)), Roster([]), {}
        try:
            for run in filter(None, [paths[:cut], paths[cut:]]):
                known = list(roster.students.values())
                found, strays = group_by_student(listed([*run, "roster.csv"]), "in", set(), known)
                placed = roster.place(found, choices=set())
                assert sorted(f.name for files in placed.values() for f in files) == sorted(run)
                assert [file.name for file in strays] == ["roster.csv"]
                for key, files in placed.items():
                    rows.setdefault(key, set()).update(owners[file.name] for file in files)
                    roster.students[key].seen |= {file.digest(): [file.name] for file in files}
                    roster.students[key].handed_in = files[0].handed_in
        except ValueError as error:
            assert "--student" in str(error)
            asked += 1
        assert all(len(people) == 1 for people in rows.values()), (paths, cut)
    assert asked < 35
