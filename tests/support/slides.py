"""Page through a chapter in jupyterlab-deck, as a lecturer does."""

from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Page

from . import jupyterlab

_NOTEBOOK = "jupyterapp.shell.currentWidget.content"
_MEASURE = """() => {
    const cells = [...document.querySelectorAll(".jp-Deck .jp-deck-mod-visible")];
    const inside = (selector) => cells.flatMap((cell) => [...cell.querySelectorAll(selector)]);
    const boxes = cells.map((cell) => cell.getBoundingClientRect());
    const prose = inside(".jp-MarkdownOutput").map((part) => part.innerText).join(" ");
    return {
        top: Math.min(...boxes.map((box) => box.top)),
        bottom: Math.max(...boxes.map((box) => box.bottom)),
        words: (prose.match(/[A-Za-z']{2,}/g) ?? []).length,
        too_wide: inside(".jp-RenderedHTMLCommon, .cm-scroller, mjx-container[display], pre")
            .filter((part) => part.scrollWidth > part.clientWidth + 8).length,
        sliders: inside(".live-figure .noUi-handle").length,
        unfolded: inside("details[open]").length,
        bad_formulas: inside("mjx-merror").length,
    };
}"""


def page_through(page: Page) -> Iterator[dict[str, Any]]:
    """Present the notebook in front by Page Down, and measure each slide once it is complete."""
    kinds = page.evaluate(
        f"{_NOTEBOOK}.widgets.map((cell) => cell.model.getMetadata('slideshow').slide_type)"
    )
    shown = [i for i, kind in enumerate(kinds) if kind != "skip"]
    page.evaluate(f"{_NOTEBOOK}.activeCellIndex = 0")
    jupyterlab.command(page, "deck:start")
    for i, following in zip(shown, [*shown[1:], None], strict=True):
        page.wait_for_function(
            f"""(i) => {_NOTEBOOK}.activeCellIndex === i
                && {_NOTEBOOK}.activeCell.hasClass("jp-deck-mod-visible")
                && !{_NOTEBOOK}.activeCell.node.querySelector(".jp-MarkdownOutput")
                    ?.innerText.includes("$")""",
            arg=i,
        )
        if following is None or kinds[following] == "slide":
            yield {"cell": i, **page.evaluate(_MEASURE)}
        page.keyboard.press("PageDown")
    jupyterlab.command(page, "deck:stop")
