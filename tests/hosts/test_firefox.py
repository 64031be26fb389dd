"""Live figures in Firefox: what the canvas shows, and a hand on a slider and on a point."""

import pytest

from slt_helpers import figures

from ..live.test_canvas import SCENES, staged
from ..support import jupyterlab
from ..support.canvas import ALIKE, Canvas, unexplained
from ..support.pictures import matplotlibs_own

NUMBERS = "document.querySelector('.jp-NotebookPanel:not(.lm-mod-hidden) .live-numbers')"


@pytest.fixture(scope="module")
def page(pytestconfig):
    if not pytestconfig.getoption("firefox"):
        pytest.skip("give --firefox, which needs Firefox, geckodriver and Selenium")
    from .firefox import firefox

    with firefox() as page:
        yield page


@pytest.fixture(scope="module")
def canvas(page):
    return Canvas(page)


@pytest.mark.parametrize("name", figures.catalog())
def test_a_figure_is_painted_as_matplotlib_would(name, canvas):
    figure = figures.catalog()[name]()
    assert unexplained(canvas.paint(figure), matplotlibs_own(figure)) <= ALIKE


@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_is_painted_over_the_last(scene, canvas):
    figure = staged(scene)
    for a in 1, 2, 3:
        figure.set(a=a)
        painted = canvas.paint(figure)
    assert unexplained(painted, matplotlibs_own(figure)) <= ALIKE


def test_a_slider_and_a_point_follow_the_hand(page, tmp_path):
    from selenium.webdriver import ActionChains, Keys

    def find(selector):
        return page.wait_for_function(
            f"selector => {NUMBERS}?.parentNode.querySelector(selector)", selector
        )

    def drag(element, across):
        hand = ActionChains(page.driver, duration=20).click_and_hold(element)
        for _ in range(10):
            hand.move_by_offset(across // 10, 0)
        hand.release().perform()

    def expect_the_twin():
        page.wait_for_function(f"text => {NUMBERS}.textContent === text", repr(twin))
        return page.evaluate("canvas => canvas.toDataURL()", find("canvas"))

    twin = figures.catalog()["outlier"]()
    with jupyterlab.slt_lab(tmp_path) as address:
        page.driver.get(address)
        jupyterlab.wait_for_kernel(page)
        source = "from slt_helpers import figures\nfigures.catalog()['outlier']()"
        jupyterlab.run_cells(page, tmp_path / "mine.ipynb", [source])
        slider, point = find("[type=range]"), find(".live-point")
        pictures = [expect_the_twin()]
        for act in (
            lambda: slider.send_keys(Keys.ARROW_LEFT),
            lambda: drag(slider, -60),
            lambda: drag(point, 100),
        ):
            act()
            for name, scale in twin._controls.scales.items():
                control = find(f"[data-name={name}] :is([type=range], select)")
                twin.set(**{name: scale.value(int(control.get_property("value")))})
            pictures.append(expect_the_twin())
        assert len(set(pictures)) == 4
