"""The `slt` command, and what the package adds to JupyterLab."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbformat
import psutil
import pytest
from jupyterlab_server.settings_utils import _get_overrides
from playwright.sync_api import expect

from slt_helpers.course import _lab, main
from slt_helpers.course._saving import drop_widget_views

from ..conftest import ROOT, heed_ctrl_c
from ..support import jupyterlab

CHAPTERS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
VIEW = "application/vnd.jupyter.widget-view+json"


def test_a_checkout_opens_its_own_notebooks(monkeypatch):
    monkeypatch.chdir(ROOT / "tests")
    assert _lab.prepare_folder(None) == ROOT / "notebooks"


def test_a_copy_gains_what_is_missing_and_loses_nothing(tmp_path, capsys):
    folder = _lab.prepare_folder(tmp_path / "my cöurse")
    assert sorted(path.name for path in folder.glob("*.ipynb")) == CHAPTERS
    (folder / CHAPTERS[0]).write_text("my work")
    (folder / CHAPTERS[1]).unlink()
    capsys.readouterr()

    _lab.prepare_folder(folder)
    assert (folder / CHAPTERS[0]).read_text() == "my work"
    assert (folder / CHAPTERS[1]).read_bytes() == (ROOT / "notebooks" / CHAPTERS[1]).read_bytes()
    assert capsys.readouterr().out.splitlines() == [f"Added {folder / CHAPTERS[1]}"]


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port 8890", None, "--port 8890"),
        ("here --port=8890", "here", "--port=8890"),
        ("--no-browser here --ip 127.0.0.1", "here", "--no-browser --ip 127.0.0.1"),
    ],
)
def test_dir_is_told_from_the_values_of_options(words, folder, options):
    assert _lab.split_arguments(words.split()) == (folder and Path(folder), options.split())


def test_jupyters_token_and_address_are_left_alone_and_the_user_has_the_last_word(tmp_path):
    ours = [word.split("=")[0] for word in _lab.jupyter_arguments(tmp_path, [])]
    assert ours == ["--ServerApp.root_dir", "--LabApp.default_url", "--allow-root"]
    theirs = ["--notebook-dir=x", "--LabApp.default_url=/lab", "--allow-root"]
    assert _lab.jupyter_arguments(tmp_path, theirs) == theirs


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lab", __file__], "is a file"),
        (["lab", "my", "course"], "give one DIR"),
        (["lab", "--instructor", "copy"], "leave out copy"),
        (["lab", str(ROOT / "notebooks" / "copy")], "inside"),
        (["refresh", __file__], "not a notebook"),
        (["refresh", "absent.ipynb"], "absent.ipynb"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(arguments)


def test_the_instructor_opens_the_sources_and_a_student_is_told_there_are_none(
    tmp_path, monkeypatch
):
    launched = []
    monkeypatch.setattr(_lab.LabApp, "launch_instance", launched.extend)
    monkeypatch.chdir(ROOT)
    main(["lab", "--instructor", "--port", "8890"])
    assert launched[0] == f"--ServerApp.root_dir={ROOT / 'instructor'}"
    assert launched[1] == "--LabApp.default_url=/lab/tree/homework"
    assert launched[2:] == ["--allow-root", "--port", "8890"]

    (tmp_path / "slt_helpers").mkdir()
    _lab.prepare_folder(tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="no instructor/homework"):
        main(["lab", "--instructor"])


def test_an_administrators_settings_survive_ours(tmp_path):
    theirs = {"shortcuts": [{"command": "runmenu:run-all", "keys": ["F5"], "selector": "body"}]}
    plugin = "@jupyterlab/shortcuts-extension:shortcuts"
    folder = tmp_path / "overrides.d"
    folder.mkdir()
    (folder / "00-hub.json").write_text(json.dumps({plugin: theirs}))
    shutil.copy(ROOT / "slt_helpers/course/jupyterlab_overrides.json", folder / "slt_helpers.json")
    overrides, error = _get_overrides(str(tmp_path))
    assert not error and overrides.pop(plugin) == theirs and overrides


def test_space_and_the_arrows_turn_the_slides(chromium, tmp_path):
    with jupyterlab.slt_lab(tmp_path) as address:
        chromium.goto(address)
        jupyterlab.wait_for_kernel(chromium)
        jupyterlab.command(chromium, "deck:start")
        showing = "jupyterapp.shell.currentWidget.content.activeCellIndex"
        seen = [chromium.evaluate(showing)]
        for key in "Space", "ArrowRight", "ArrowLeft":
            expect(chromium.locator(".jp-mod-active.jp-deck-mod-visible")).to_be_visible()
            chromium.keyboard.press(key)
            chromium.wait_for_function(f"{showing} !== {seen[-1]}")
            seen.append(chromium.evaluate(showing))
    assert seen[0] < seen[1] == seen[3] < seen[2]


def test_a_wheel_brings_its_notebooks_and_data(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert any(name.endswith("config.d/slt_helpers.json") for name in wheel.namelist())
        wheel.extractall(tmp_path / "site")
    script = (
        "from slt_helpers import course, datasets; from slt_helpers.course import _lab\n"
        "assert 'site' in course.__file__ and len(datasets.esl_mixture().y) == 200\n"
        "_lab.prepare_folder(None)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert sorted(path.name for path in (tmp_path / "slt-course").glob("*.ipynb")) == CHAPTERS


def test_saving_touches_only_live_figures():
    ours = {"data": {VIEW: {}, "image/png": ""}, "metadata": {"live_figure": True}}
    theirs = {"data": {VIEW: {}}, "metadata": {}}
    drop_widget_views({"cells": [{"outputs": [ours, theirs, {"text": ""}]}, {"source": ""}]})
    assert (list(ours["data"]), list(theirs["data"])) == (["image/png"], [VIEW])


def write_notebook(path, source):
    cells = [nbformat.v4.new_code_cell(source)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"widgets": {}}), path)


def test_refresh_stores_pictures_and_is_repeatable(tmp_path, capsys):
    path = tmp_path / "é.ipynb"
    write_notebook(path, "from slt_helpers import figures\nfigures.outlier()")
    main(["refresh", str(path)])
    stored = path.read_bytes()
    notebook = nbformat.reads(stored.decode(), 4)
    assert set(notebook.cells[0].outputs[0].data) == {"image/png", "text/plain"}
    assert "widgets" not in notebook.metadata
    main(["refresh", str(path)])
    assert path.read_bytes() == stored
    assert capsys.readouterr().out.split() == ["rewritten", path.name, "unchanged", path.name]


def test_refresh_leaves_a_failing_notebook_as_it_was(tmp_path):
    path = tmp_path / "broken.ipynb"
    write_notebook(path, "1 / 0")
    before = path.read_bytes()
    with pytest.raises(SystemExit, match="ZeroDivisionError"):
        main(["refresh", str(path)])
    assert path.read_bytes() == before


def test_a_progress_bar_is_not_stored_and_spares_what_was_printed(tmp_path):
    path = tmp_path / "sweep.ipynb"
    write_notebook(path, "from slt_helpers import live\nprint(1)\nsum(live.progress(range(4)))")
    main(["refresh", str(path)])
    printed, result = nbformat.read(path, 4).cells[0].outputs
    assert (printed.text, result.data) == ("1\n", {"text/plain": "6"})


def test_refresh_keeps_an_edit_that_is_saved_while_it_runs_and_goes_on(tmp_path, capsys):
    edited = tmp_path / "edited.ipynb"
    other = tmp_path / "other.ipynb"
    write_notebook(edited, "open('edited.ipynb', 'w').write('my edit')")
    write_notebook(other, "6 * 7")
    with pytest.raises(SystemExit, match=r"your edits are kept.*edited\.ipynb"):
        main(["refresh", str(edited), str(other)])
    assert edited.read_text() == "my edit" and "42" in other.read_text()
    assert "edited.ipynb, which was changed while it ran" in capsys.readouterr().out


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("command", ["refresh", "export"])
def test_ctrl_c_gives_one_line_and_leaves_no_process_or_half_a_file(tmp_path, command):
    path = tmp_path / "slow.ipynb"
    write_notebook(path, "import time\nopen('started.pdf', 'w').close()\ntime.sleep(600)")
    before = path.read_bytes()
    with psutil.Popen(
        [
            sys.executable,
            "-m",
            "slt_helpers.course",
            command,
            path if command == "refresh" else tmp_path,
        ],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=heed_ctrl_c,
    ) as process:
        while not list(tmp_path.glob("*.pdf")):
            assert process.poll() is None
            time.sleep(0.05)
        family = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert process.communicate(timeout=120)[1].decode() == f"slt {command}: interrupted.\n"
    _, left = psutil.wait_procs(family, timeout=10)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
    assert path.read_bytes() == before and not list(tmp_path.rglob(".slt-draft*"))
