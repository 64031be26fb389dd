"""The browser's side of a live figure, as one script and one style sheet."""

import base64
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("_browser")

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)


@cache
def script(entry: Path) -> str:
    """A module after all that it imports. Neither a widget nor a page on disk can import files."""
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in modules:
            text = path.read_text(encoding="utf-8")
            for name in _IMPORT.findall(text):
                add((path.parent / name).resolve())
            modules[path] = re.sub(r"(?m)^export (?!default)", "", _IMPORT.sub("", text))

    add(entry.resolve())
    return "\n".join(modules.values())


@cache
def style_sheet() -> str:
    font = base64.b64encode((FOLDER / "font.woff2").read_bytes()).decode()
    sheet = (FOLDER / "figure.css").read_text(encoding="utf-8")
    return sheet.replace('"font.woff2"', f'"data:font/woff2;base64,{font}"')
