"""The zip for Gradescope. Otter's scripts set up the machine, and our own judge grades."""

import io
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import yaml
from packaging.requirements import Requirement

from slt_helpers.course.files import replacing

from .._sources import PACKAGE_ROOT, package_files
from .homework import Homework

# Otter's `run_autograder` runs this file.
_RUN_SCRIPT = """\
from pathlib import Path

from slt_teach._grading.on_gradescope import grade_submission

grade_submission(Path(__file__).resolve().parents[1])
"""
_MORE_SETUP = """
# A student's code may run as the user nobody, who must be able to reach Python.
apt-get install -y libseccomp2
chmod o+x /root
"""
_NOT_NEEDED = ["jupyterlab", "jupyterlab-deck"]
_READABLE_FILE = 0o100644


def write_autograder(homework: Homework, source: Path, path: Path) -> None:
    """Write the zip of this homework. It holds both packages, and the homework's source."""
    with zipfile.ZipFile(io.BytesIO(homework.autograder)) as otters:
        files: dict[str, str | bytes] = {
            "run_autograder": otters.read("run_autograder"),
            "otter_config.json": otters.read("otter_config.json"),
            "setup.sh": otters.read("setup.sh").decode() + _MORE_SETUP,
            "environment.yml": _pin_environment(otters.read("environment.yml")),
            "run_otter.py": _RUN_SCRIPT,
            f"instructor/{source.name}": source.read_bytes(),
        }
    for name, file in package_files(PACKAGE_ROOT).items():
        files[name] = file.read_bytes()
    for file in sorted(PACKAGE_ROOT.glob("slt_teach/**/*.py")):
        files[file.relative_to(PACKAGE_ROOT).as_posix()] = file.read_bytes()
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _READABLE_FILE << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _pin_environment(environment: bytes) -> str:
    """Return conda's environment with all that the course needs, in the versions that run here."""
    settings = yaml.safe_load(environment)
    dependencies = settings["dependencies"]
    for i, dependency in enumerate(dependencies):
        if isinstance(dependency, dict):
            requirements = _course_requirements()
            for line in dependency["pip"]:  # These are otter, and the source's `requirements`.
                requirements[Requirement(line).name] = Requirement(line)
            dependency["pip"] = [_pin(requirement) for requirement in requirements.values()]
        elif dependency.startswith("python="):
            dependencies[i] = f"python={sys.version_info.major}.{sys.version_info.minor}"
    return yaml.safe_dump(settings, sort_keys=False)


def _course_requirements() -> dict[str, Requirement]:
    """Return what the course and its extra "homework" require on Linux, by name."""
    requirements = {}
    for line in metadata.requires("slt-helpers") or []:
        requirement = Requirement(line)
        marker = requirement.marker
        applies = not marker or marker.evaluate({"extra": "homework", "sys_platform": "linux"})
        if applies and requirement.name not in _NOT_NEEDED:
            requirements[requirement.name] = Requirement(line.partition(";")[0])
    return requirements


def _pin(requirement: Requirement) -> str:
    """Return the requirement with the version that is installed here, if that one satisfies it."""
    try:
        version = metadata.version(requirement.name)
    except metadata.PackageNotFoundError:
        return str(requirement)
    if not requirement.specifier.contains(version, prereleases=True):
        return str(requirement)
    extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    return f"{requirement.name}{extras}=={version}"
