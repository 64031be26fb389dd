"""The pictures in a notebook's outputs and attachments."""

import base64
import re

SVG = "image/svg+xml"
BITMAPS = "image/png", "image/jpeg", "image/gif", "image/webp"

# Matplotlib writes the time into an SVG, and gives its parts new random names each time.
_DATE = re.compile(r"<dc:date>[^<]*</dc:date>")
_RANDOM_NAME = re.compile(r'(?:(?<=id=")|(?<=#))\w{1,20}[0-9a-f]{10}\b')
# A browser runs no script and fetches nothing for an SVG that is an image inside another.
_FRAME = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480" viewBox="0 0 640 480">'
    '<rect width="640" height="480" fill="white"/>'
    '<image width="640" height="480" href="data:image/svg+xml;base64,{}"/></svg>'
)


def find_pictures(bundle: dict[str, str]) -> list[tuple[str, str]]:
    """Return the type and the base64 of each picture. `bundle` maps media types to content."""
    bitmaps = [(kind, bundle[kind]) for kind in BITMAPS if kind in bundle]
    if bitmaps or SVG not in bundle:
        return bitmaps
    drawing = bundle[SVG]
    if "<" in drawing:  # An output is text, but an attachment is already base64.
        drawing = base64.b64encode(_remove_accidents(drawing).encode()).decode()
    return [(SVG, drawing)]


def decode_picture(kind: str, encoded: str) -> tuple[str, bytes]:
    """Return the suffix and the content of a file that is safe to open in a browser.

    Raise ValueError if `encoded` is not base64.
    """
    content = base64.b64decode(encoded)
    if kind == SVG:
        return "svg", _FRAME.format(base64.b64encode(content).decode()).encode()
    return kind.removeprefix("image/"), content


def _remove_accidents(drawing: str) -> str:
    """Return an SVG in a form that is the same each time that the same plot is drawn."""
    names: dict[str, str] = {}

    def rename(match: re.Match[str]) -> str:
        return names.setdefault(match[0], f"part-{len(names)}")

    return _RANDOM_NAME.sub(rename, _DATE.sub("", drawing))
