"""A figure under its controls: what happens when one moves, and what a notebook shows."""

import io
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure
from PIL import Image
from traitlets import TraitError

from ._controls import is_ours, move, reading, warn_unless_at
from ._drawing import Drawing, Update
from ._points import Points, checked_drag
from ._progress import progress_to
from ._stored import Bundle, bundle, picture_layouts
from ._view import View


class LiveFigure:
    """A figure under its controls. Leave it on the last line of a cell to show it.

    setup     draws on the Matplotlib figure it is given, and returns the update function.
              That takes each control's value by name, and may return a dict of numbers.
    controls  name -> `slider`, `log_slider`, `steps`, `choice`, `points` or any ipywidget
              with a value
    alt       a sentence that describes the picture to a reader who cannot see it
    at_most   {"k": "N"} makes the top of slider k follow the value of slider N
    buttons   label -> slow work, which takes the controls' values by name. A frame follows it.
    size      width and height in inches, shown at 100 pixels an inch
    style     Matplotlib settings for `setup`, applied over Matplotlib's defaults
    drag      {0: ("x", "y")} lets the reader drag the point (x, y) in `figure.axes[0]`, which
              moves the sliders x and y
    ahead     True lets the browser hold frames before they are asked for, which is much faster.
              `setup` is then also called on a second figure, and its `update` with values that
              nobody chose. So the picture must depend on the controls' values alone.

    Attributes: `controls`; `numbers`, as `update` last returned them; `frame`, the picture as
    the bytes of a JPEG; `figure`, the Matplotlib figure; `alt`; and `widget`, for layouts.
    """

    def __init__(
        self,
        setup: Callable[[Figure], Update],
        controls: Mapping[str, widgets.ValueWidget],
        *,
        alt: str = "",
        at_most: Mapping[str, str] | None = None,
        buttons: Mapping[str, Callable[..., object]] | None = None,
        size: tuple[float, float] = (9, 4.5),
        style: Mapping[str, Any] | None = None,
        drag: Mapping[int, tuple[str, str]] | None = None,
        ahead: bool = False,
    ) -> None:
        self.controls = dict(controls)
        self.alt = alt
        self._at_most = dict(at_most or {})
        self._buttons = dict(buttons or {})
        self._ahead = ahead
        self._drag = checked_drag(drag or {}, self.controls)
        self._ours = {name for name, control in self.controls.items() if is_ours(control)}
        self._check_controls()
        self._tops = {name: self.controls[name].max for name in self._at_most}
        self._lock = threading.RLock()  # JupyterLab handles controls beside the running cell
        self._held = False
        self._width = round(100 * size[0])
        self._error = ""
        self._jpeg: bytes | None = None

        self._twin = partial(Drawing, setup, size, dict(style or {}))
        self._drawing = self._twin()
        self.figure = self._drawing.figure
        self._apply_limits()
        self._defaults = {name: control.value for name, control in self.controls.items()}
        self._compute()
        self._check_axes()

        self.widget = self._assemble()
        picture_layouts()
        for control in self.controls.values():
            control.observe(self._moved, names="value")

    @property
    def frame(self) -> bytes:
        """The picture, as the bytes of a JPEG. It is made when first asked for."""
        with self._lock:
            if self._jpeg is None:
                jpeg = io.BytesIO()
                self._picture().save(jpeg, "jpeg", quality=85)
                self._jpeg = jpeg.getvalue()
            return self._jpeg

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once. A slider that falls short gives a warning."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"no control is named {min(unknown)!r}: use {list(self.controls)}")
        with self._one_frame():
            self._move(values)
        for name, value in values.items():
            warn_unless_at(self.controls[name], value)

    def reset(self) -> None:
        """Put every control back where it started."""
        self.set(**self._defaults)

    def press(self, label: str) -> None:
        """Do what the button with this label does."""
        if label not in self._buttons:
            raise ValueError(f"no button is labelled {label!r}: use {list(self._buttons)}")
        with self._lock, self._reporting():
            self._view.forget()
            with progress_to(partial(setattr, self._view, "progress")):
                self._buttons[label](**self._readings())
            self._compute()

    def __repr__(self) -> str:
        return self._in_words(self._shown, self.numbers)

    def _in_words(self, readings: Mapping[str, Any], numbers: Mapping[str, float]) -> str:
        def listed(values: Mapping[str, Any]) -> str:
            return ", ".join(
                f"{name} = {value + 0.0:.4g}" if isinstance(value, float) else f"{name} = {value}"
                for name, value in values.items()
            )

        counts = {
            name: f"{len(control.table())} point{'s' * (len(control.table()) > 1)}"
            for name, control in self.controls.items()
            if isinstance(control, Points)
        }
        return " | ".join(filter(None, [listed({**readings, **counts}), listed(numbers)]))

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return bundle(self.widget, [self])

    def _picture(self) -> Image.Image:
        with self._lock:
            if not self._half_updated:
                return self._drawing.picture()
            last_good = self._twin()
            last_good.run(self._shown)
            last_good.layers()
            return last_good.picture()

    def _check_controls(self) -> None:
        for name, control in self.controls.items():
            if not isinstance(control, widgets.ValueWidget):
                raise TypeError(
                    f"controls[{name!r}] = {control!r}: it must be a widget with a value, "
                    "such as live.slider(value, low, high)"
                )
        for name in (*self._at_most, *self._at_most.values()):
            if not hasattr(self.controls.get(name), "max"):
                raise ValueError(f"at_most names {name!r}, which is not a slider in controls")

    def _check_axes(self) -> None:
        points = [c.axes for c in self.controls.values() if isinstance(c, Points)]
        for index in (*self._drag, *points):
            if index not in range(count := len(self.figure.axes)):
                raise ValueError(
                    f"points are to be dragged in axes {index!r}: that must be an index into "
                    f"figure.axes, and setup made {count}"
                )

    def _assemble(self) -> widgets.VBox:
        for name, control in self.controls.items():
            control.description = control.description or name
        theirs = [c for c in self.controls.values() if not (is_ours(c) or isinstance(c, Points))]
        for control in theirs:
            control.style.description_width = "initial"
            control.layout.flex = "1 1 230px"
            control.layout.width = "auto"
            control.layout.max_width = "600px"
        wrapping = {"flex_flow": "row wrap", "grid_gap": "0 12px"}
        bar = [widgets.Box(theirs, layout=wrapping)] if theirs else []
        self._view = View(self)
        layout = {"max_width": f"{self._width}px"}
        return widgets.VBox([*bar, self._view], layout=layout, _dom_classes=["live-figure"])

    def _move(self, values: Mapping[str, Any]) -> None:
        for name in sorted(values, key=lambda name: name in self._at_most):  # N before k
            try:
                move(control := self.controls[name], values[name])
            except TraitError as error:
                options = (
                    f": use {list(control._options_values)}" if hasattr(control, "options") else ""
                )
                raise TraitError(f"{name} = {values[name]!r}{options} ({error})") from None
            self._apply_limits()

    def _moved(self, _: object) -> None:
        with self._one_frame():
            self._apply_limits()

    @contextmanager
    def _one_frame(self) -> Iterator[None]:
        """However many controls move inside this block, draw one frame at its end."""
        with self._lock:
            outermost = not self._held
            self._held = True
            try:
                yield
            finally:
                if outermost:
                    self._held = False
                    with self._reporting():
                        self._compute()

    def _apply_limits(self) -> None:
        for name, limit in self._at_most.items():
            self.controls[name].max = min(self._tops[name], self.controls[limit].value)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Tell the browser how the block ends. Jupyter hides an error in a control's callback."""
        self._error = ""
        try:
            yield
        except Exception:
            self._error = traceback.format_exc()
            raise
        finally:
            self._view.publish()

    def _readings(self) -> dict[str, Any]:
        return {name: reading(control) for name, control in self.controls.items()}

    # A SlowFigure overrides these four.

    def _is_ready(self, readings: Mapping[str, Any]) -> bool:
        """Whether this setting can be drawn with no wait."""
        return True

    def _prepare(self, readings: Mapping[str, Any]) -> None:
        """Do what it would wait for."""

    def _unfinished(self) -> dict[str, Any] | None:
        return None

    def _hand(self, message: Mapping[str, Any]) -> AbstractContextManager[None]:
        """Within this block, the moves are the browser's."""
        return nullcontext()

    def _compute(self) -> None:
        values = self._readings()
        self._half_updated = True
        self.numbers = self._drawing.run(values)
        self._shown = values
        self._layers = self._drawing.layers()
        self._jpeg = None
        self._half_updated = False
