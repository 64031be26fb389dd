"""`datasets.read_table` gives the values that were written, or says why it cannot."""

import csv
import datetime
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from slt_helpers import datasets
from slt_helpers._input.table_files import cells
from slt_helpers.datasets import read_table

NAN = np.nan
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def assert_table(table, columns):
    assert_frame_equal(table, pd.DataFrame(columns), check_index_type=True)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def edited(content, old, new):
    """The workbook with a change in its XML, to imitate what other programs save."""
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(changed, "w") as target:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return changed.getvalue()


def csv_line(cells, separator, space):
    quoted = []
    for cell in cells:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow([cell, ""])
        quoted.append(line.getvalue().removesuffix(separator + "\r\n"))
    return (separator + space).join(quoted)


@pytest.mark.parametrize("kind", [str, lambda path: path], ids=["str", "Path"])
def test_a_clean_file_gives_what_pandas_gives(kind):
    table = read_table(kind(datasets.PENGUINS_CSV))
    assert_frame_equal(table, pd.read_csv(datasets.PENGUINS_CSV), check_exact=True)
    assert isinstance(table.index, pd.RangeIndex)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.234,2.345\n3.456,4.567\n",
        ",x\n0,1.5\n1,2.5\n",
        "ok,maybe,x\nTrue,True,1e-3\nFalse,,inf\n",
        "x,y,empty\n1,NA,\nNA,NA,\n3,4,\n",
        "day,x\n2024-01-02,1\n2024-01-03,None\n2024-01-04,3\n",
        'note,x\n"a\n\nb",1\n"say ""no""",2\n',
        "name,city\nAnn,Oslo\nBo,Rome\n",
        "age,height,2020\n30,170,5\n40,180,6\n",
        "x\n1.234\n2.345\n",
        "city\nNew York\nSan José\n",
        "ticket\nA/5 21171\n113803\n",
        "ticket,fare\nA/5 21171,7.25\n113803,53.1\n",
    ],
)
def test_small_clean_files_give_what_pandas_gives(read, text):
    assert_frame_equal(read(text), pd.read_csv(io.StringIO(text)), check_exact=True)


@st.composite
def tables(draw):
    """Columns of values. The first value of `prix €` shows the decimal mark."""
    N = draw(st.integers(3, 12))

    def column(values):
        return draw(st.lists(values, min_size=N - 1, max_size=N - 1))

    decimals = st.integers(-(10**6), 10**6).map(lambda whole: whole / 1000)
    names = ["Zoë", "Müller, J", "O'Neil", 'the "big" one', "two\nlines", "Ñandú"]
    columns = {
        "prix €": [12.5, *column(decimals | st.just(NAN))],
        "n": [7, *column(st.integers(-5000, 5000))],
        "name": ["São João", *column(st.sampled_from(names))],
        "class": ["Mild", *column(st.sampled_from(["None", "Mild", NAN]))],
        "ticket": ["A/5 21171", *column(st.sampled_from(["113803", "007", "PC 17599"]))],
    }
    others = draw(st.sets(st.sampled_from(["name", "class", "ticket"])))
    order = draw(st.permutations(["prix €", "n", *sorted(others)]))
    return {name: columns[name] for name in order}


@settings(max_examples=300)
@given(
    columns=tables(),
    separator=st.sampled_from([",", ";", "\t", "xlsx"]),
    encoding=st.sampled_from(ENCODINGS),
    decimal=st.sampled_from(".,"),
    space=st.sampled_from(["", " "]),
    newline=st.sampled_from(["\n", "\r\n"]),
    missing=st.sampled_from(["", "?", "NA"]),
    titles=st.sampled_from([[], ["Données"], ["", "Survey of 2024", "Made by Zoë", ""]]),
    empty_rows=st.lists(st.integers(0, 13), max_size=3),
    margin=st.integers(0, 2),
    padded=st.booleans(),
)
def test_every_form_gives_the_same_table(
    tmp_path_factory,
    columns,
    separator,
    encoding,
    decimal,
    space,
    newline,
    missing,
    titles,
    empty_rows,
    margin,
    padded,
):
    def written(value):
        if pd.isna(value):
            return missing
        if separator == "xlsx" or isinstance(value, str):
            return value
        return str(value).replace(".", decimal)

    rows = []
    for values in [list(columns), *zip(*columns.values(), strict=True)]:
        rows.append([""] * margin + list(map(written, values)) + [""] * margin)
    padding = [""] * (len(rows[0]) - 1) if padded else []
    for position in empty_rows:
        rows.insert(position, ["", *padding])
    rows = [[title, *padding] for title in titles] + rows

    path = tmp_path_factory.getbasetemp() / "form"
    if separator == "xlsx":
        path.write_bytes(workbook(data=rows))
    else:
        lines = [csv_line(row, separator, space) + "\n" for row in rows]
        path.write_text("".join(lines), encoding=encoding, newline=newline)
    assert_table(read_table(path), columns)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("word", ["°C", "€5", "±", "Ñandú", "ÅÄÖ"])
def test_one_accent_far_down_is_enough(read, encoding, word):
    text = "unit;x\n" + "m;1\n" * 5000 + f"{word};2\n"
    assert read(text.encode(encoding))["unit"].iloc[-1] == word


@pytest.mark.parametrize(
    ("text", "options", "columns"),
    [
        ("a;b\n1.234;0,5\n12.345.678;1.000,25\n", {}, {"a": [1234, 12345678], "b": [0.5, 1000.25]}),
        ('a,b\n"1,234",0.5\n7,1.5\n', {}, {"a": [1234, 7], "b": [0.5, 1.5]}),
        ("a;b\n1,234;0,5\n7;−2\n", {}, {"a": [1.234, 7], "b": [0.5, -2]}),
        ("a;b\n1\u00a0234,5;1\n2;3\n", {}, {"a": [1234.5, 2], "b": [1, 3]}),
        ("a;b\n1,234;1\n5;2\n", {"decimal": ","}, {"a": [1.234, 5], "b": [1, 2]}),
        ("a;b\n1,234;1\n5;2\n", {"decimal": "."}, {"a": [1234, 5], "b": [1, 2]}),
        ("a;b\n1.234;1\n5;2\n", {"decimal": ","}, {"a": [1234, 5], "b": [1, 2]}),
        ("a;b\n1.5;2,5\n1.6;3\n", {"decimal": ","}, {"a": ["1.5", "1.6"], "b": [2.5, 3]}),
        ("a;b\n01.02.2024;0,5\n", {}, {"a": ["01.02.2024"], "b": [0.5]}),
        ("x\n1,5\n2,25\n", {"separator": ";"}, {"x": [1.5, 2.25]}),
        ("Data, 2024\nx;y\n1,5;2,5\n3,5;4,5\n", {}, {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("a,b\n1,2,\n3,4,\n", {}, {"a": [1, 3], "b": [2, 4]}),
        ("a , b \nx , True \n? , False \n", {}, {"a": ["x", NAN], "b": [True, False]}),
        ("1,2\n3,4\n", {"names": ["a", "b"]}, {"a": [1, 3], "b": [2, 4]}),
        ("1,\n3,4\n", {"names": ["a", "b"]}, {"a": [1, 3], "b": [NAN, 4]}),
        ("x,x\n1,2\n", {"names": ["a", "b"], "header": 1}, {"a": [1], "b": [2]}),
        ("land,2019\nPeru,5\n", {"header": 1}, {"land": ["Peru"], "2019": [5]}),
        ("Title\n\nx\n1\n2\n", {"header": 3}, {"x": [1, 2]}),
        ("a,b\nNA,1\nEU,-\n", {"missing": ["-"]}, {"a": ["NA", "EU"], "b": [1, NAN]}),
        ("a,b\nNone,1\nNone,2\n", {}, {"a": ["None", "None"], "b": [1, 2]}),
        ("Title\na,b\n1,\n2,\n3,\n4,5\n", {}, {"a": [1, 2, 3, 4], "b": [NAN, NAN, NAN, 5]}),
        ("a|b\n1|2\n", {"separator": "|"}, {"a": [1], "b": [2]}),
    ],
)
def test_values(read, text, options, columns):
    assert_table(read(text, **options), columns)


def test_the_decimal_mark_may_show_only_far_down(read):
    table = read("a;b\n" + "1.234;1\n" * 500 + "5;2,5\n")
    assert_table(table, {"a": [1234] * 500 + [5], "b": [1] * 500 + [2.5]})


def test_a_wide_table_with_a_title(read):
    table = pd.DataFrame(np.arange(20_000).reshape(10, -1) + 0.5).add_prefix("gene ")
    assert_frame_equal(read("Title\n" + table.to_csv(sep=";", decimal=",", index=False)), table)


def test_codes_stay_text_in_a_file_that_pandas_reads_in_parts(read):
    table = read("code,x\n" + "007,1\n" * 300_000 + "A/5 21171,2\n")
    assert set(table["code"]) == {"007", "A/5 21171"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "table.csv: the file is empty"),
        ("\n ,\n", "the file is empty"),
        ("a,b\n", "no rows of data"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "neither text nor.*save it as"),
        (b"PK\x03\x04\0\0 and no more", "neither text nor"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\x81", "neither text"),
        ("a,b\n1,2\n".encode("utf-16-le"), "neither text"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", r"row 3 \(4 \| 5\) has 2 cells"),
        ("a,b\n1,2,3\n4,5\n6,7\n", "row 2 .* has 3 cells"),
        ("a,b\n" + "1,2\n" * 500 + "3\n", "row 502 .* has 1 cell"),
        ("a,b\nAnn,Oslo,x\nBo,Rome,y\n", "no header.*header=1"),
        ('a,b\n1,"x\n2,y\n', 'row 2 .* " that is not closed'),
        ("a,b,a\n1,2,3\n", "2 columns are named 'a'"),
        ("a,b\n1,2\na,b\n3,4\n", "header comes again in row 3"),
        ("5.1,3.5,setosa\n4.9,3.0,virginica\n", r"no header.*names=\["),
        ("A/5 21171,22\n113803,38\n", "no header"),
        ("red,small\nblue,small\nred,big\n", "no header"),
        ("x\n1,5\n2,25\n", 'one column with decimal commas, give separator=";"'),
        ("Title\nx\n1\n2\n", "header=1 or header=2"),
        ("mass,price\nkg,€\n1,2\n3,4\n", "units"),
        ("name,share,price\n,%,€\nAnn,1,2\nBo,3,4\n", "units"),
        ("a|b\n1|2\n", r"separator='\|'"),
        ("a;b\n1,234;1\n5;2\n", "1,234 in column 'a' .*decimal=\",\" if it has decimals"),
        ("a\tb\n1\t1.234\n5\t2\n", "1.234 in column 'b' .*decimal=\",\" if it is .* 1234"),
        ('a,b\n"1,234",1\n5,2\n', "1,234 in column 'a'"),
        ("a;b\n1.5;2,5\n", "'a' has decimal points, but column 'b' has decimal commas"),
        ("name,x\nAnn,1\nBo,2\nTotal,3\n", "row 4 .* looks like a total"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": 0}, "at least 1"),
        ({"header": 9}, "nothing in that row"),
        ({"names": ["x"]}, "1 name, and the table has 2 columns"),
        ({"names": "xy"}, "must be a list"),
        ({"missing": "-"}, "must be a list"),
        ({"decimal": ";"}, 'must be "." or ","'),
        ({"separator": "tab"}, "one character"),
        ({"sheet": "data"}, "no sheets"),
    ],
)
def test_a_bad_argument_gets_its_cause(read, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read("a,b\n1,2\n", **options)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no file .*absent\.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(IsADirectoryError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(TypeError, match="path is a DataFrame"):
        read_table(pd.DataFrame())


def test_the_limit_on_size(read, monkeypatch):
    monkeypatch.setattr(cells, "MOST_BYTES", 10_000)
    assert len(read("x\n" + "1\n" * 4999)) == 4999
    with pytest.raises(ValueError, match=r"the file has .* the limit is"):
        read("x\n" + "1\n" * 5000)
    with pytest.raises(ValueError, match=r"unpacked.* the limit is"):
        read(workbook(data=[["x"], [1]]))


def test_a_workbook_gives_what_its_csv_file_gives(read):
    content = io.BytesIO()
    datasets.penguins().to_excel(content, index=False, startrow=2, startcol=1)
    assert_frame_equal(read(content.getvalue()), datasets.penguins())


def test_the_kinds_of_cells_in_a_workbook(read):
    rows = [
        ["day", "ok", "code", "typed", "x"],
        [datetime.date(2024, 1, 2), True, 113803, "2.5", 1.234],
        [datetime.date(9999, 1, 3), False, "A/5", 1.234, "?"],
    ]
    columns = {
        "day": ["2024-01-02", "9999-01-03"],
        "ok": [True, False],
        "code": ["113803", "A/5"],
        "typed": [2.5, 1.234],
        "x": [1.234, NAN],
    }
    assert_table(read(workbook(data=rows)), columns)
    with pytest.raises(ValueError, match="'y' has decimal points"):
        read(workbook(data=[["x", "y"], ["2,5", 1.234]]))


def test_a_workbook_with_several_filled_sheets(read):
    content = workbook(first=[["x"], [1]], second=[["y"], [2]])
    with pytest.raises(ValueError, match="2 sheets are filled: 'first', 'second'"):
        read(content)
    with pytest.raises(ValueError, match="no sheet 'third'"):
        read(content, sheet="third")
    assert_table(read(content, sheet="second"), {"y": [2]})
    with pytest.raises(ValueError, match="workbook is empty"):
        read(workbook())


def test_a_formula_gives_its_stored_result(read):
    content = workbook(data=[["x", "y"], [2, "=A2*2"]])
    assert_table(read(edited(content, b"</f>", b"</f><v>4</v>")), {"x": [2], "y": [4]})


def test_a_wrong_stored_size_hides_no_cells(read):
    content = edited(workbook(data=[["x", "y"], [1, 2]]), b'ref="A1:B2"', b'ref="A1:A1"')
    assert_table(read(content), {"x": [1], "y": [2]})


def test_importing_datasets_needs_none_of_the_libraries_for_files():
    code = "import sys, slt_helpers.datasets; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"bs4", "openpyxl"} & set(done.stdout.split())
