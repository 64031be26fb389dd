"""Nothing that a marker types is lost, goes to the wrong answer, or runs as a command."""

import random
from string import ascii_lowercase

from playwright.sync_api import expect

from slt_teach._grading.record.results import COMMENT, PENALTY

from ...support.marking import press, settled
from .steps import alter, fields, give, mark, marks, resubmit, said, who


def unused(page):
    return page.input_value("dialog .unused")


def test_a_comment_needs_no_tab_whatever_letter_it_begins_with(record, start):
    page = start()
    for letter in [*ascii_lowercase, "N", "é", "δ", "$", "(", "[", "]", "?"]:
        page.keyboard.type(f"{letter}ow; see [2]?")
        assert (who(page), fields(page)) == ("Ana Smith", ["", f"{letter}ow; see [2]?", ""])
        press(page, "Escape", ";x")
    mark(page, "4,5 nice work")
    page.click(".answer")
    mark(page, "3?? why")
    assert said(record, "s0", "q2") == (4.5, "nice work", "")
    assert said(record, "s1", "q2") == (3, "?? why", "")

    page.keyboard.type("0 2nd step")
    assert fields(page) == ["0", "2nd step", ""]
    press(page, "Escape", ";x")
    mark(page, "4/6")  # This must not become 4 points and the comment "/6".
    assert "not a number" in page.inner_text("#problem")
    press(page, ";x", ";v")
    mark(page, "2 use the hint")
    press(page, ";t", "ArrowDown", "ArrowDown", "Escape")
    mark(page, "2nd best")
    assert said(record, "s2", "q2") == (2, "use the hint", "")
    assert said(record, "s2", COMMENT) == (None, "2nd best", "")


def test_escape_discards_nothing_and_a_discard_can_be_undone(record, start):
    alter(record, "s0", late=True)
    page = start()
    press(page, "5", "Tab", *"Good", "Escape", "Escape", "Escape", *"but", "Escape")
    assert fields(page) == ["5", "Good but", ""]
    press(page, ";x")
    assert fields(page) == ["", "", ""]
    press(page, ";x", "Enter")
    assert said(record, "s0", "q2") == (5, "Good but", "")

    press(page, ";l", "p", "2", "Tab", *"Late", "Escape", "p", "Enter")
    assert said(record, "s0", PENALTY) == (2, "Late", "")


def test_a_reused_comment_fills_only_empty_points(record, start):
    give(record, "s0", "q2", 4)
    give(record, "s4", "q2", 1, "First.")
    give(record, "s5", "q2", 2, "Second.")
    page = start()
    press(page, "ArrowDown", "ArrowDown")
    assert fields(page) == ["2", "Second.", ""]
    press(page, "2", "ArrowUp")  # The marker types the very points that were filled in.
    assert fields(page) == ["2", "First.", ""]
    press(page, "ArrowLeft", "ArrowDown")  # Ana's points were typed earlier.
    assert fields(page) == ["4", "First.", ""]
    press(page, ";x", "4", "ArrowDown", "ArrowDown", "Enter")
    assert said(record, "s0", "q2") == (4, "Second.", "")


def test_keys_typed_ahead_go_to_their_answers(record, start):
    page = start()
    with record.together():  # The first save waits for this, as on a slow link.
        page.keyboard.type("6\n1 née δ")
        page.keyboard.insert_text(" pasted")
        page.keyboard.type("\n;n")
        page.keyboard.press("ArrowDown")
        page.keyboard.type("\n;b;b2")
        page.keyboard.press("Tab")
        page.keyboard.type("Half")
        page.click(".form button")  # A click now would save Ana's mark again, and skip Bo.
    settled(page)
    page.keyboard.type(" typed")
    assert (who(page), fields(page)) == ("Cy Novak", ["2", "Half typed", ""])
    assert marks(record, "q2") == [6, 1, None, 1, None, None]
    assert said(record, "s1", "q2") == said(record, "s3", "q2") == (1, "née δ pasted", "")


def test_editing_keys_do_the_same_ahead_as_they_do_at_once(record, start):
    """The browser itself, with each key waited for, is the reference."""
    editing = ["Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End", "Shift+Enter"]
    editing += ["Shift+ArrowLeft", "Control+Backspace", "Control+ArrowLeft"]
    chance = random.Random(0)
    keys = ["3", "Tab"]
    for between in (["Tab"], ["Shift+Tab"], ["Escape", "2", "n"]):
        keys += chance.choices([*"nice words;[1" * 3, *editing], k=60) + between
    page = start()
    press(page, *keys)
    at_once = fields(page)
    with record.together():
        for key in ["Enter", *keys]:
            page.keyboard.press(key)
    settled(page)
    assert (who(page), fields(page)) == ("Bo Okafor", at_once)
    assert all(at_once)


def test_text_that_is_composed_during_a_save_goes_to_the_next_answer(record, start):
    page = start()
    browser = page.context.new_cdp_session(page)
    with record.together():
        page.keyboard.type("6\n2")
        browser.send(
            "Input.imeSetComposition", {"text": "^", "selectionStart": 1, "selectionEnd": 1}
        )
        browser.send("Input.insertText", {"text": "ê"})
        page.keyboard.type("tre")
    settled(page)
    assert (who(page), fields(page)) == ("Bo Okafor", ["2", "être", ""])
    assert page.locator("#tools .tag").count() == 0  # Nothing was left behind in Ana's fields.


def test_keys_typed_while_the_page_loads_are_kept(record, start):
    page = start()
    waiting = []
    page.route("**/tex-svg.js", lambda route: waiting.append(route))
    with page.expect_request_finished(lambda request: request.url.endswith("typeahead.js")):
        page.reload(wait_until="commit")
    page.evaluate("import('./typeahead.js').then(() => {})")
    page.keyboard.type("4 early")
    waiting[0].continue_()
    settled(page)
    assert (who(page), fields(page)) == ("Ana Smith", ["4", "early", ""])


def test_keys_for_an_answer_that_is_not_reached_are_shown_and_not_used(record, start):
    page = start()
    with record.together():
        page.keyboard.type("9\n3 meant fo")
    settled(page)
    page.keyboard.type("r Bo\n")  # The marker has not yet noticed.
    assert unused(page) == "3 meant for Bo\n"
    press(page, "Escape")
    assert (who(page), fields(page)) == ("Ana Smith", ["9", "", ""])
    assert marks(record, "q2") == [None] * 6
    press(page, ";u")
    assert unused(page) == "3 meant for Bo\n"
    press(page, "Control+a", "Backspace", "Escape")
    assert page.locator("#tools .tag").count() == 0

    with record.together():  # The m and the t must not choose between the two marks.
        give(record, "s0", "q2", 6)
        page.keyboard.type(";x1\nmostly true\n")
    settled(page)
    assert unused(page) == "mostly true\n"
    press(page, "Escape", *"2 more")
    assert unused(page) == "mostly true\n\n2 more"
    press(page, "Escape", "t")
    assert (who(page), marks(record, "q2")[:2]) == ("Bo Okafor", [6, None])


def test_keys_typed_past_the_last_answer_are_not_commands(record, start):
    for i in range(1, 6):
        give(record, f"s{i}", "q2", 3)
    page = start()
    with record.together():
        page.keyboard.type("6\nwell, hazy\n")
    settled(page)
    assert unused(page) == "well, hazy\n"
    assert not (record.out / "scores.txt").exists()
    press(page, "Escape", "l", *"novak", "Enter")  # With no comment to type, a letter is enough.
    assert who(page) == "Cy Novak"


def test_a_second_enter_confirms_nothing_unseen(record, start):
    give(record, "s1", "q2", 4)
    resubmit(record, "s1")
    page = start()
    with record.together():
        page.keyboard.type("6\n\n")
    expect(page.locator("#problem")).to_contain_text("Not confirmed")
    assert (who(page), record.grade("s1").unconfirmed) == ("Bo Okafor", ["q2"])
