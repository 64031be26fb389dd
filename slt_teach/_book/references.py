"""Cross-references: links to chapters, and mentions of theorems, sections and exercises."""

import posixpath
import re
from urllib.parse import unquote, urlsplit

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from .._paper.markdown import make_call
from .chapters import RESULT_KINDS, Chapter

_NUMBER = r"\d+(?:\.\d+)*"
_MENTION = re.compile(
    rf"\b(?P<kind>{RESULT_KINDS}|[Ss]ection|[Ee]xercise)"
    rf"(?:s {_NUMBER}(?:(?:,| and| to) {_NUMBER})*| {_NUMBER})"
)
_IN_OTHER_WORK_AFTER = re.compile(r" (?:of|in) (?:the book|chapter|lab|homework|[A-Z])")
_IN_OTHER_WORK_BEFORE = re.compile(r"(?:\b(?:its|their|book's)|chapter \d+(?: \([^()]*\))?,) $")
_NOT_LINKED_IN = ["a", "code", "pre", "strong", "h2", "h3", "h4", "h5", "h6"]


def link_references(chapters: list[Chapter]) -> None:
    """Link all that is in these chapters. A link to anything else becomes its words."""
    by_name = {chapter.page.name: chapter for chapter in chapters}
    for chapter in chapters:
        for part in chapter.parts:
            if part.is_prose:
                for text in part.tree.find_all(string=_MENTION):
                    if text.find_parent(_NOT_LINKED_IN) is None:
                        _link_mentions(text, chapter, by_name)
                for link in part.tree.find_all("a"):
                    _redirect_link(link, chapter, by_name)


def _find_linked(link: Tag, chapter: Chapter, by_name: dict[str, Chapter]) -> Chapter | None:
    """Return the chapter to which a link leads, if it is in the PDF."""
    address = str(link.get("href", ""))
    if address.startswith("#"):
        return chapter
    path = unquote(address.partition("#")[0])
    folder = posixpath.dirname(chapter.page.name)
    return by_name.get(posixpath.normpath(posixpath.join(folder, path)))


def _redirect_link(link: Tag, chapter: Chapter, by_name: dict[str, Chapter]) -> None:
    linked = _find_linked(link, chapter, by_name)
    if linked is None:
        return
    words = link.get_text()
    # On the sheet of results, a link has only the number of its theorem.
    wanted = [f"{kind} {words}" for kind in RESULT_KINDS.split("|")]
    wanted += [words, unquote(urlsplit(str(link["href"])).fragment).lower(), ""]
    target = next(target for target in wanted if target in linked.targets)
    # On paper, a reader finds a chapter by its number, and anything else by its page.
    has_number = bool(linked.number and re.search(r"\d", words))
    function = "go" if has_number else "go-to-page"
    link.replace_with(make_call(function, *link.contents, key=linked.name_label(target)))


def _link_mentions(text: NavigableString, chapter: Chapter, by_name: dict[str, Chapter]) -> None:
    pieces: list[Tag | str] = []
    done = 0
    for mention in _MENTION.finditer(text):
        owners = _list_owners(text, mention, chapter, by_name)
        for count, number in enumerate(re.finditer(_NUMBER, mention[0])):
            target = f"{mention['kind'].capitalize()} {number[0]}"
            owner = next((owner for owner in owners if target in owner.targets), None)
            if owner is None:
                continue
            start = mention.start() + (number.start() if count else 0)
            end = mention.start() + number.end()
            words = text[start:end].replace(" ", "\N{NO-BREAK SPACE}")
            pieces += [text[done:start], make_call("go", words, key=owner.name_label(target))]
            done = end
    text.replace_with(*pieces, text[done:])


def _list_owners(
    text: NavigableString, mention: re.Match[str], chapter: Chapter, by_name: dict[str, Chapter]
) -> list[Chapter]:
    """Return the chapters that a mention may mean, the likeliest first."""
    before = text[: mention.start()]
    after = text[mention.end() :]
    beside: PageElement | None = None
    if after in (" of ", " in "):  # "Exercise 1 of [chapter 10]"
        beside = text.next_sibling
    elif before in (", ", "'s "):  # "[chapter 12], Section 7"
        beside = text.previous_sibling
    if isinstance(beside, Tag) and beside.name == "a":
        linked = _find_linked(beside, chapter, by_name)
        owners = [linked] if linked else []
    elif _IN_OTHER_WORK_AFTER.match(after) or _IN_OTHER_WORK_BEFORE.search(before):
        return []
    else:
        owners = [chapter]
    if re.fullmatch(RESULT_KINDS, mention["kind"]) and "." in mention[0]:
        owners += by_name.values()  # The number of a theorem names its chapter.
    return owners
