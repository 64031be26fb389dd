"""The zip for Gradescope: otter's own, made to score as `slt grade` does."""

import io
import json
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import yaml

from slt_helpers.course.files import replacing

from .._sources import PACKAGE_ROOT, package_files
from .homework import Homework

_KERNEL = ["ipykernel", "ipython", "jupyter_client", "nbclient", "nbconvert", "nbformat"]

# Otter's own test of the name also refuses a notebook that has lost its metadata. This one is worth
# no points, and only tells a student who has uploaded another homework.
_WHICH_HOMEWORK = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "file"

@test_case(points=0, failure_message="This is a copy of another homework. Did you mean to upload {file_name}?")
def test_file():
    import json, pathlib
    for path in pathlib.Path().glob("*.ipynb"):
        config = json.loads(path.read_bytes()).get("metadata", {{}}).get("otter", {{}})
        assert config.get("assignment_name") in (None, {name!r})
"""  # noqa: E501

# This runs before otter, which refuses a byte order mark and a notebook with no metadata at all.
_REPAIR_NOTEBOOK = """\
import json, pathlib

for path in pathlib.Path(__file__).resolve().parents[1].glob("submission/*.ipynb"):
    notebook = json.loads(path.read_bytes())
    for part in notebook, *notebook["cells"]:
        part.setdefault("metadata", {})
    path.write_text(json.dumps(notebook))

"""


def write_autograder(homework: Homework, path: Path) -> None:
    """Write the zip. It holds `slt_helpers` under files/, which otter puts beside a submission."""
    with zipfile.ZipFile(io.BytesIO(homework.autograder)) as original:
        files: dict[str, str | bytes] = {name: original.read(name) for name in original.namelist()}
        script = original.read("run_otter.py").decode()
    config = json.loads(files["otter_config.json"])
    config.pop("assignment_name", None)
    files["otter_config.json"] = json.dumps({"show_hidden": True} | config, indent=2)
    files["environment.yml"] = _pin_environment(files["environment.yml"])
    files["run_otter.py"] = _REPAIR_NOTEBOOK + script
    files["tests/file.py"] = _WHICH_HOMEWORK.format(
        name=homework.name, file_name=homework.file_name
    )
    # This overrules the name in `otter.Notebook(...)`, which a renamed file no longer has.
    files["files/any_name.otter"] = json.dumps({"notebook": None})
    for name, file in package_files(PACKAGE_ROOT).items():
        if not name.startswith("slt_helpers/course/"):
            files[f"files/{name}"] = file.read_bytes()
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def _pin_environment(environment: str | bytes) -> str:
    """Return conda's environment, with the versions of Python and the packages that run here."""
    settings = yaml.safe_load(environment)
    dependencies = settings["dependencies"]
    for i, dependency in enumerate(dependencies):
        if isinstance(dependency, dict):
            dependency["pip"] = [
                _pin(package) for package in dict.fromkeys(dependency["pip"] + _KERNEL)
            ]
        elif dependency.startswith("python="):
            dependencies[i] = f"python={sys.version_info.major}.{sys.version_info.minor}"
    return yaml.safe_dump(settings, sort_keys=False)


def _pin(requirement: str) -> str:
    try:
        return f"{requirement}=={metadata.version(requirement)}"
    except metadata.PackageNotFoundError:  # it states its own version, or is not installed here
        return requirement
