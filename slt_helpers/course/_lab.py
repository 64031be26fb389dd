"""`slt lab`: open the course in JupyterLab."""

from pathlib import Path

from jupyterlab.labapp import LabApp

from .folders import checkout_notebooks, first_page
from .updating import update_copy


def lab(arguments: list[str]) -> None:
    """Run JupyterLab until it is stopped. `arguments` are DIR and Jupyter's options."""
    folder, options = split_arguments([word for word in arguments if word != "--instructor"])
    if "--instructor" in arguments:
        options = jupyter_arguments(_sources_folder(folder), options, opening="homework")
    else:
        options = jupyter_arguments(prepare_folder(folder), options)
    LabApp.launch_instance(options)


def _sources_folder(folder: Path | None) -> Path:
    """Return the checkout's instructor/ folder, or raise if `--instructor` cannot be used."""
    if folder is not None:
        raise ValueError(f"--instructor opens instructor/ in place: leave out {folder}")
    notebooks = checkout_notebooks()
    if notebooks is None or not (notebooks.parent / "instructor/homework").is_dir():
        raise ValueError(
            "there is no instructor/homework here. Run this inside the instructor's edition: "
            "a student edition or a wheel has no solutions."
        )
    return notebooks.parent / "instructor"


def split_arguments(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """Return DIR, or None if it is not given, and the options for Jupyter.

    In `--no-browser DIR --port 8890`, DIR follows a flag, while 8890 is an option's value.
    """
    folders = []
    options = []
    expects_value = False
    for word in arguments:
        is_option = word.startswith("-")
        if is_option or expects_value:
            options.append(word)
        else:
            folders.append(word)
        expects_value = is_option and "=" not in word and word.lstrip("-") not in LabApp.flags
    if len(folders) > 1:
        raise ValueError(f"got the folders {folders}: give one DIR, in quotes if it has spaces")
    if not folders:
        return None, options
    return Path(folders[0]).expanduser(), options


def prepare_folder(folder: Path | None) -> Path:
    """Return the folder to open: the checkout's notebooks, or a copy that is up to date."""
    notebooks = checkout_notebooks()
    if folder is None and notebooks:
        return notebooks
    folder = folder or Path("slt-course")
    update_copy(folder)
    return folder


def jupyter_arguments(folder: Path, options: list[str], opening: str | None = None) -> list[str]:
    """Return the user's options, with ours wherever the user has not chosen otherwise."""
    given = {_setting_name(option) for option in options}
    ours = []
    if not given & {"root_dir", "notebook_dir"}:
        ours.append(f"--ServerApp.root_dir={folder.resolve()}")
    if "default_url" not in given:
        ours.append(f"--LabApp.default_url=/lab/tree/{opening or first_page(folder)}")
    if "allow_root" not in given:
        ours.append("--allow-root")  # containers usually run as root
    return ours + options


def _setting_name(option: str) -> str:
    """Return "root_dir" for `--ServerApp.root_dir=x`, and "allow_root" for `--allow-root`."""
    name, _, _ = option.lstrip("-").partition("=")
    return name.split(".")[-1].replace("-", "_")
