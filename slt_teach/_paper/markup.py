"""A tree of HTML elements as Typst markup, on one line."""

import re
from collections.abc import Callable

from bs4 import Tag
from bs4.element import PageElement

from .formulas import write_formula
from .literals import write_string, write_words
from .markdown import CALL, FORMULA, is_displayed

_WRAPPERS = {
    "strong": "strong",
    "b": "strong",
    "em": "emph",
    "i": "emph",
    "cite": "emph",
    "s": "strike",
    "del": "strike",
    "u": "underline",
    "sub": "sub",
    "sup": "super",
    "mark": "highlight",
    "blockquote": "quotation",
    "dt": "strong",
    "summary": "strong",
}
_PARAGRAPHS = {"p", "div", "center", "details", "section", "figure", "figcaption", "dd", "caption"}
_WEB_ADDRESS = re.compile(r"https?://\S|mailto:\S")
_ALIGNMENT = re.compile(r"text-align: *(left|center|right)")
_PIXELS = re.compile(r"([1-9][0-9]{0,3})(?:px)?")
_POINTS_PER_PIXEL = 0.75
_LONG_WORD = re.compile(r"\S{40}(?=\S)")
_BREAK_HERE = "\u200b"
CODE_COLUMNS = 100  # The template's type is small enough for this many.
_CONTINUED = "↪ "


class Writer:
    """Writes elements. What is not known is written as its text, so no words are lost.

    store_picture  takes the address of a picture, and returns its file's name for Typst
    definitions    the TeX that defines the author's own commands
    """

    def __init__(self, store_picture: Callable[[str], str], definitions: str) -> None:
        self._store_picture = store_picture
        self._definitions = definitions

    def write(self, node: PageElement) -> str:
        if not isinstance(node, Tag):
            return write_words(_allow_breaks(str(node)))
        match node.name:
            case name if name == FORMULA:
                return self._write_formula(node)
            case name if name == CALL:
                return self._write_call(node)
            case name if name in _WRAPPERS:
                return f"#{_WRAPPERS[name]}[{self._write_children(node)}]"
            case "p" if _leads_to_formula(node):
                return f"#lead-in[{self._write_children(node)}]"
            case name if name in _PARAGRAPHS:
                return f"#parbreak(){self._write_children(node)}#parbreak()"
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                return f"#heading(level: {node.name[1]})[{self._write_children(node)}]"
            case "ul" | "ol":
                return self._write_list(node)
            case "table":
                return self._write_table(node)
            case "pre":
                return _write_code(node)
            case "code" | "kbd" | "tt":
                return f"#raw({write_string(_allow_breaks(node.get_text()))})"
            case "a" if _WEB_ADDRESS.match(str(node.get("href"))):
                return f"#link({write_string(str(node['href']))})[{self._write_children(node)}]"
            case "img":
                return self._write_picture(node)
            case "br":
                return "#linebreak()"
            case "hr":
                return "#line(length: 100%, stroke: 0.4pt)"
        return self._write_children(node)

    def _write_children(self, element: Tag) -> str:
        return "".join(self.write(child) for child in element.children)

    def _write_formula(self, formula: Tag) -> str:
        written = write_formula(str(formula["tex"]), self._definitions)
        if not written:
            return ""
        return f"#displayed($ {written} $)" if formula["display"] else f"${written}$"

    def _write_call(self, call: Tag) -> str:
        arguments = dict(call.attrs)
        function = arguments.pop("function")
        named = [f"{name}: {write_string(str(value))}" for name, value in arguments.items()]
        return f"#{function}({', '.join(named)})[{self._write_children(call)}]"

    def _write_list(self, element: Tag) -> str:
        items = [child for child in element.children if str(child).strip()]
        written = "".join(f"[{self.write(item)}]" for item in items)
        if element.name == "ul":
            return f"#list(tight: false){written}"
        return f"#enum(tight: false, start: {_read_count(element, 'start', least=0)}){written}"

    def _write_table(self, table: Tag) -> str:
        rows = [row for row in table.find_all("tr") if row.find_parent("table") is table]
        cells = [row.find_all(["th", "td"], recursive=False) for row in rows]
        if not any(cells):
            return self._write_children(table)
        columns = max(sum(_read_count(cell, "colspan") for cell in row) for row in cells)
        written = []
        for number, row in enumerate(cells):
            for cell in row:
                content = self._write_children(cell)
                if cell.name == "th":
                    content = f"#strong[{content}]"
                across, down = _read_count(cell, "colspan"), _read_count(cell, "rowspan")
                place = f"y: {number}, colspan: {across}, rowspan: {down}"
                side = _ALIGNMENT.search(str(cell.get("style")))
                align = side[1] if side else "left"
                written.append(f"table.cell({place}, align: {align})[{content}]")
        caption = "".join(map(self.write, table.find_all("caption", recursive=False)))
        return f"{caption}#ruled-table(columns: {columns}, {', '.join(written)})"

    def _write_picture(self, picture: Tag) -> str:
        address = str(picture.get("src", ""))
        alt = str(picture.get("alt", ""))
        if _WEB_ADDRESS.match(address):  # Nothing is downloaded.
            words = write_words(_allow_breaks(f"(picture: {alt or address})"))
            return f"#link({write_string(address)})[{words}]"
        path = write_string(self._store_picture(address))
        pixels = _PIXELS.fullmatch(str(picture.get("width")))
        if not pixels:
            return f"#picture(image({path}, alt: {write_string(alt)}))"
        width = f"calc.min({int(pixels[1]) * _POINTS_PER_PIXEL}pt, room.width)"
        return f"#picture(layout(room => image({path}, alt: {write_string(alt)}, width: {width})))"


def _leads_to_formula(paragraph: Tag) -> bool:
    """Return whether a paragraph has only running text, and a displayed formula follows it."""
    following = paragraph.find_next_sibling()
    has_blocks = paragraph.find(FORMULA, display="yes") or paragraph.find(["img", "table", "div"])
    return following is not None and is_displayed(following) and not has_blocks


def _allow_breaks(text: str) -> str:
    """Return the text with places to break a word that may be too long for its line."""
    return _LONG_WORD.sub(rf"\g<0>{_BREAK_HERE}", text)


def _read_count(element: Tag, attribute: str, least: int = 1) -> int:
    text = str(element.get(attribute))
    return max(least, int(text)) if re.fullmatch("[0-9]{1,4}", text) else 1


def _write_code(block: Tag) -> str:
    """Return a block of code. A line that is too long goes on in the next, after an arrow."""
    lines = []
    for line in block.get_text().expandtabs(4).rstrip().split("\n"):
        line = line.rstrip()
        while len(line) > CODE_COLUMNS:
            lines.append(line[:CODE_COLUMNS])
            line = _CONTINUED + line[CODE_COLUMNS:]
        lines.append(line)
    language = '"python"' if block.find("code", class_="language-python") else "none"
    text = write_string("\n".join(lines))
    return f"#raw({text}, block: true, lang: {language})"
