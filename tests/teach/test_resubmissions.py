"""A second file for a known student: whose it is, and which marks and penalties it leaves final."""

import base64
import io

import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image, ImageColor

from slt_teach._grading.record.database import opened
from slt_teach._grading.record.results import PENALTY, TOTAL

from ..support.lms import Moodle, people
from ..support.marking import serving
from ..support.submissions import submission
from ..support.term import lay_out, saved, table, work

SOLVED, MISTAKEN, BLANK = work(), work("mistaken"), work("blank")
WRITTEN = ["q2", "q3b", "q5", "q6a"]
PRINTED = "<Model at 0x7f01>\nWall time: 3 s\n" + "log\n" * 1000 + "risk 0.21\n"


def with_outputs(printed=PRINTED, plot=b"a plot", last=None, **replaced):
    """A solved notebook whose experiment for q3b has been run."""
    notebook = submission("hw1", **replaced)
    cell = next(c for c in notebook.cells if c.id.startswith("q3b-") and c.cell_type == "code")
    picture = {"image/png": base64.b64encode(plot).decode()}
    cell.outputs = [new_output("stream", text=printed), new_output("display_data", picture)]
    notebook.cells += [last] if last else []
    return saved(notebook)


def unconfirmed(term, key="Ana"):
    with opened(term.out) as record:
        return record.grade(key).unconfirmed


def test_the_marks_to_confirm_are_those_whose_visible_work_has_changed(term):
    rerun = PRINTED.replace("0x7f01", "0x7fa9").replace("3 s", "4 s")
    cases = [
        (with_outputs(rerun), []),
        (with_outputs(last=new_code_cell("")), []),
        (with_outputs(PRINTED.replace("0.21", "0.35")), ["q3b"]),
        (with_outputs(plot=b"another plot"), ["q3b"]),
        (with_outputs(q4=""), ["q1"]),
        (with_outputs(last=new_markdown_cell("Problem 5: the flaw is ...")), WRITTEN),
        (with_outputs(last=new_code_cell("print('for 3(b)')")), ["q1", *WRITTEN]),
    ]
    term.grade({"Ana.ipynb": with_outputs()})
    for item in ["q1", *WRITTEN]:
        term.mark("Ana", item, 1, reason="why")
    for content, expected in cases:
        assert "replaces" in term.grade({"Ana.ipynb": content})
        assert unconfirmed(term) == expected
        assert term.rows("score_is")["Ana"] == ("provisional" if expected else "final")
    assert "for 3(b)" in (term.out / "answers.html").read_text("utf-8")


def with_displayed(text):
    """A solved notebook whose result for q3b was shown by `display(Markdown(text))`."""
    notebook = submission("hw1")
    cell = next(c for c in notebook.cells if c.id.startswith("q3b-") and c.cell_type == "code")
    bundle = {"text/plain": "<IPython.core.display.Markdown object>", "text/markdown": text}
    cell.outputs = [new_output("display_data", bundle)]
    return saved(notebook)


def test_displayed_text_is_shown_and_a_change_to_it_needs_confirming(term):
    term.grade({"Ana.ipynb": with_displayed("The risk is 0.21")})
    term.mark("Ana", "q3b", 1)
    term.grade({"Ana.ipynb": with_displayed("The risk is 0.35")})
    assert unconfirmed(term) == ["q3b"]
    assert "The risk is 0.35" in (term.out / "answers.html").read_text("utf-8")


def with_svg(heights):
    """A solved notebook whose plot for q3b is an SVG, drawn afresh."""
    figure = Figure()
    figure.subplots().plot(heights, "o-", color="teal")
    figure.savefig(drawing := io.StringIO(), format="svg")
    scripted = drawing.getvalue().replace("</svg>", "<script>document.title = 'ran'</script></svg>")
    notebook = submission("hw1")
    cell = next(c for c in notebook.cells if c.id.startswith("q3b-") and c.cell_type == "code")
    cell.outputs = [new_output("display_data", {"image/svg+xml": scripted})]
    return saved(notebook)


def shows_plot(element):
    shown = Image.open(io.BytesIO(element.screenshot())).convert("RGB")
    return ImageColor.getrgb("teal") in [colour for _, colour in shown.getcolors(10**6)]


def test_an_svg_plot_is_shown_and_only_a_real_change_to_it_needs_confirming(term, chromium):
    term.grade({"Ana.ipynb": with_svg([1, 2, 3])})
    term.mark("Ana", "q3b", 1)
    assert "replaces" in term.grade({"Ana.ipynb": with_svg([1, 2, 3])})
    assert unconfirmed(term) == []
    term.grade({"Ana.ipynb": with_svg([1, 3, 2])})
    assert unconfirmed(term) == ["q3b"]

    with serving(term.out) as (address, _):
        chromium.goto(f"{address}#item=q3b")
        picture = chromium.locator(".work img")
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        assert shows_plot(picture)
        path = picture.get_attribute("src")
        for by_itself in address + path, (term.out / path).as_uri():
            chromium.goto(by_itself)
            assert shows_plot(chromium) and chromium.title() != "ran"


def test_a_total_follows_the_outputs_and_an_override_survives_a_new_name(term):
    term.grade({"Ana.ipynb": with_outputs(), "Bo.ipynb": with_outputs()})
    term.mark("Ana", TOTAL, 30, reason="why")
    term.mark("Bo", "q1", 1, reason="why")
    term.edit("name: q1", "name: first")
    term.grade(dict.fromkeys(["Ana.ipynb", "Bo.ipynb"], with_outputs(plot=b"another plot")))
    assert (unconfirmed(term), unconfirmed(term, "Bo")) == ([TOTAL], [])


LATE = "roe_LATE_12_70009_hw1.ipynb"


def penalize(term, key):
    term.mark(key, TOTAL, 30, reason="why")
    term.mark(key, PENALTY, 4, "One day late.")


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"roe_12_70009_hw1.ipynb": SOLVED}, []),  # an extension
        ({"roe_12_70001_hw1.ipynb": SOLVED}, []),  # The same file had come in time.
        ({"mailed.ipynb": SOLVED}, ["--student", "roe"]),
        ({"mailed.ipynb": SOLVED + b"\n"}, ["--student", "roe"]),
    ],
)
def test_a_penalty_goes_when_the_work_turns_out_to_be_on_time(term, files, options):
    term.grade({LATE: SOLVED})
    penalize(term, "roe_12")
    assert "penalty of 4 was taken back" in term.grade(files, *options)
    term.grade({LATE: SOLVED})  # the old download
    assert term.rows("score", "score_is", "penalty") == {"roe": "30 final "}
    assert "One day late" not in term.feedback("roe_12")


@pytest.mark.parametrize(
    ("name", "again", "options"),
    [
        ("roe_12_70001_hw1.ipynb", None, []),
        ("Ana.ipynb", None, ["--student", "Ana"]),
        ("Ana.ipynb", {"Ana (1).ipynb": SOLVED + b"\n"}, []),
        ("Ana.ipynb", {"mailed.ipynb": SOLVED + b"\n"}, ["--student", "Ana", "--late"]),
    ],
)
def test_a_penalty_stays_while_the_work_is_late(term, name, again, options):
    term.grade({name: SOLVED}, "--late")
    penalize(term, next(term.out.glob("feedback/*")).stem)
    term.grade(again, *options)
    assert list(term.rows("score", "score_is").values()) == ["26 final"]


def test_a_penalty_must_be_confirmed_for_a_copy_that_may_be_on_time(term):
    term.grade({"Ana.ipynb": SOLVED}, "--late")
    penalize(term, "Ana")
    assert "Confirm it" in term.grade({"Ana.ipynb": SOLVED + b"\n"})
    term.grade()
    assert term.rows("score_is") == {"Ana": "provisional"} and unconfirmed(term) == [PENALTY]
    term.mark("Ana", PENALTY, 4)
    term.grade()
    assert term.rows("score", "score_is") == {"Ana": "26 final"}


@pytest.mark.parametrize("name", ["{}.ipynb", "{}/hw1.ipynb"])
def test_a_second_ana_from_another_batch_replaces_nobody_unasked(term, name):
    first = {name.format("Ana"): SOLVED, name.format("Bo"): BLANK}
    second = {name.format("Ana"): MISTAKEN, name.format("Cy"): BLANK}
    term.grade(first, same_name=None)
    term.mark("Ana", "q2", 5)
    with pytest.raises(SystemExit, match=r"(?s)may be from Ana.*--same-name new-student"):
        term.grade(second, same_name=None)
    term.grade(same_name="new-student")
    expected = {"Ana": "23", "Ana #2": "2", "Bo": "0", "Cy": "0"}
    for batch in second, first:
        term.grade(batch, same_name=None)
        assert term.rows("score") == expected
    term.grade(second | {name.format("Ana"): work(q1="")}, same_name=None)
    assert term.rows("score") == expected | {"Ana #2": "14"}
    with pytest.raises(SystemExit, match="Ana or Ana #2"):
        term.grade({name.format("Ana"): work(q4="")}, same_name="resubmission")


def test_a_newer_version_of_the_same_batch_needs_no_answer(term):
    term.grade({"Ana.ipynb": BLANK, "Bo.ipynb": BLANK}, same_name=None)
    term.grade({"Ana.ipynb": MISTAKEN, "Bo.ipynb": BLANK}, same_name=None)
    folder = lay_out(term.folder / "in2", {"Ana.ipynb": SOLVED, "Bo.ipynb": MISTAKEN})
    term.grade(same_name=None)
    assert term.rows("score") == {"Ana": "18", "Bo": "2"}

    (folder / "Bo.ipynb").unlink()  # Another section's download is saved over it.
    lay_out(folder, {"Ana.ipynb": work(q1=""), "Cy.ipynb": BLANK})
    with pytest.raises(SystemExit, match="--same-name"):
        term.grade(same_name=None)


@pytest.mark.parametrize(
    ("called", "uploaded"),
    [
        ("Ana Díaz", SOLVED),
        ("Ana", SOLVED),
        ("diaz, ana", SOLVED + b"\n"),
        ("311", SOLVED + b"\n"),
    ],
    ids=["same", "first name", "spelling", "id"],
)
def test_work_that_is_emailed_and_then_uploaded_to_moodle_is_one_students(term, called, uploaded):
    lms = Moodle(people())
    ana, bo = (lms.student(person)["handed_in"] for person in lms.people[:2])
    (term.folder / "export.csv").write_bytes(lms.export())
    term.grade({"hw1.ipynb": SOLVED}, "--student", called)
    term.mark(next(term.out.glob("feedback/*")).stem, TOTAL, 30, reason="why")
    download = {f"{ana}/hw1.ipynb": uploaded, f"{bo}/hw1.ipynb": SOLVED}
    term.grade(download, "--gradebook", "export.csv", "--column", "Grade")
    lms.upload((term.out / "upload.csv").read_bytes())
    assert len(term.rows()) == 2 and lms.grades == {"adiaz": 30}
    assert list(lms.upload_zip(term.out / "feedback.zip")) == ["adiaz"]


def test_emailed_marks_go_to_neither_of_two_namesakes_until_one_is_named(term):
    term.grade({"hw1.ipynb": SOLVED}, "--student", "Ana Li")
    term.mark("Ana_Li", "q2", 5)
    one, other = (f"Ana Li_{id}_assignsubmission_file/hw1.ipynb" for id in (311, 312))
    term.grade({other: work(q1="")}, "--student", "Ana Li")
    term.grade({one: MISTAKEN, other: work(q1="")})
    scores = {row["lms_id"]: row["score"] for row in table(term.out / "grades.csv")}
    assert scores == {"311": "2", "312": "19"}

    term.grade({"hw1.ipynb": work(q4="")}, "--student", "Bo Wu")
    term.grade({f"Bo Wu_{id}_assignsubmission_file/hw1.ipynb": BLANK for id in (313, 314)})
    rows = table(term.out / "grades.csv")
    assert [row["lms_id"] for row in rows if row["student"] == "Bo Wu"] == ["", "313", "314"]
