"""A reader's hand on the website, and what the reader can see."""

from functools import cache
from itertools import combinations

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

# For each panel: whether all of its height and every control can be on the screen together.
SEEN_TOGETHER = """(root) => {
    const isOnTop = (element, x, y) => element.contains(document.elementFromPoint(x, y));
    const controls = [...root.querySelectorAll(".live-control")];
    return [...root.querySelectorAll(".live-row")].map((row) => {
        row.scrollIntoView({ block: "end", behavior: "instant" });
        return [row, ...controls].every((element) => {
            const { x, width, top, bottom } = element.getBoundingClientRect();
            return [top + 2, bottom - 2].every((y) => isOnTop(element, x + width / 2, y));
        });
    });
}"""

# Whether the element with the focus is on the screen, with nothing over it.
FOCUS_IN_SIGHT = """async () => {
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const focus = document.activeElement;
    return focus === document.body || [...focus.getClientRects()].some((box) => {
        const found = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return focus.contains(found);
    }) || focus.outerHTML.slice(0, 200);
}"""

# The beginning of each block of code, output, table or formula that is wider than its room.
TOO_WIDE = """() => {
    const edge = document.documentElement.clientWidth + 1;
    return [...document.querySelectorAll("article :is(pre, table, div.math, .table-wrapper)")]
        .filter((e) => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > edge)
        .map((block) => block.textContent.slice(0, 80));
}"""


def swipe(page, start, across, down):
    """Put a finger down at `start`, move it, and lift it."""
    device = page.context.new_cdp_session(page)
    for step in range(9):
        point = {"x": start[0] + across * step / 8, "y": start[1] + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    device.detach()


def place_on(slider, position):
    """Where the thumb of a slider is on the screen when it is at this position."""
    box = slider.bounding_box()
    share = position / int(slider.get_attribute("max"))
    return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2


def slide(slider, position, by):
    """Move a slider to a position by "mouse" or by "keys", and yield after each stop."""
    page = slider.page
    start = int(slider.input_value())
    step = 1 if position > start else -1
    slider.focus()
    if by == "mouse":
        page.mouse.move(*place_on(slider, start))
        page.mouse.down()
    for stop in range(start + step, position + step, step):
        if by == "mouse":
            page.mouse.move(*place_on(slider, stop))
        else:
            page.keyboard.press("ArrowRight" if step > 0 else "ArrowLeft")
        yield
    if by == "mouse":
        page.mouse.up()
    slider.blur()
    yield


@cache
def _measure(text):
    font = FontProperties(family="DejaVu Sans", size=1)
    return text_to_path.get_text_width_height_descent(text, font, False)


def list_text_boxes(layer):
    """The text and the box of each level or upright text of a layer, but for formulas."""
    boxes = []
    for mark in layer["marks"]:
        if "text" in mark:
            width, height, descent = (size * mark["size"] for size in _measure(mark["text"]))
            x, y = mark["x"], mark["y"]
            if mark["angle"] == 90:
                boxes.append((mark["text"], x + descent - height, y - width, x + descent, y))
            else:
                boxes.append((mark["text"], x, y + descent - height, x + width, y + descent))
    return boxes


def list_overprinted(boxes):
    return [
        (a[0], b[0])
        for a, b in combinations(boxes, 2)
        if a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]
    ]
