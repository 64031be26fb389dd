"""A figure under its controls: what happens when one moves, and what a notebook shows."""

import base64
import html
import io
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import ipywidgets as widgets
import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image
from traitlets import TraitError

from ._blitting import Blitter
from ._controls import move, reading, warn_unless_at
from ._progress import progress_in

Update = Callable[..., Mapping[str, float] | None]

_DPI = 200
_DENSITY = 2  # image pixels to a CSS pixel
_UNSEEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"


class LiveFigure:
    """A figure under its controls. Leave it on the last line of a cell to show it.

    setup     draws on the Matplotlib figure it is given, and returns the update function.
              That takes each control's value by name, and may return a dict of numbers.
    controls  name -> `slider`, `log_slider`, `steps`, `choice` or any ipywidget with a value
    alt       a sentence that describes the picture to a reader who cannot see it
    at_most   {"k": "N"} makes the top of slider k follow the value of slider N
    buttons   label -> slow work, which takes the controls' values by name. A frame follows it.
    size      width and height in inches, shown at 100 pixels an inch
    style     Matplotlib settings for `setup`, applied over Matplotlib's defaults

    Attributes: `controls`; `numbers`, as `update` last returned them; `frame`, the bytes of
    the JPEG now shown; `figure`, the Matplotlib figure; `alt`; and `widget`, for layouts.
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
    ) -> None:
        self.controls, self.alt, self._at_most = dict(controls), alt, dict(at_most or {})
        self._buttons = dict(buttons or {})
        self._check_controls()
        self._tops = {name: self.controls[name].max for name in self._at_most}
        self._lock = threading.RLock()  # JupyterLab handles controls beside the running cell
        self._held = False
        self._width = round(size[0] * _DPI / _DENSITY)
        self.numbers: dict[str, float] = {}

        look: list[Any] = ["default", dict(style or {})]
        with matplotlib.style.context(look):
            self.figure = Figure(figsize=size, dpi=_DPI)
            self._update = setup(self.figure)
        if not callable(self._update):
            raise TypeError(f"setup returned {self._update!r}: it must return the update function")
        self._blitter = Blitter(self.figure)
        self._apply_limits()
        self._defaults = {name: control.value for name, control in self.controls.items()}
        self._compute()
        with matplotlib.style.context(look):  # ticks take their style when first drawn
            self.frame = self._jpeg()

        self.widget = self._assemble()
        for control in self.controls.values():
            control.observe(self._moved, names="value")

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once. A slider that falls short gives a warning."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"no control is named {min(unknown)!r}: use {list(self.controls)}")
        with self._one_frame():
            for name in sorted(values, key=lambda name: name in self._at_most):  # N before k
                try:
                    move(control := self.controls[name], values[name])
                except TraitError as error:
                    options = (
                        f": use {list(control.options)}" if hasattr(control, "options") else ""
                    )
                    raise TraitError(f"{name} = {values[name]!r}{options} ({error})") from None
                self._apply_limits()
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
            with progress_in(self._work):
                self._buttons[label](**self._readings())
            self._redraw()

    def __repr__(self) -> str:
        def listed(values: Mapping[str, Any]) -> str:
            return ", ".join(
                f"{name} = {value + 0.0:.4g}" if isinstance(value, float) else f"{name} = {value}"
                for name, value in values.items()
            )

        return " | ".join(filter(None, [listed(self._shown), listed(self.numbers)]))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget for a running notebook, and a picture and a line of text for a stored one."""
        png = io.BytesIO()
        self._picture().quantize(method=Image.Quantize.MAXCOVERAGE).save(png, "png")  # 1/3 the size
        data = self.widget._repr_mimebundle_() | {
            "image/png": base64.b64encode(png.getvalue()).decode("ascii"),
            "text/plain": repr(self),
        }
        return data, {"image/png": {"width": self._width, "alt": self.alt}, "live_figure": True}

    def _picture(self) -> Image.Image:
        """What is now shown, without JPEG's losses."""
        with self._lock:
            return self._blitter.draw().convert("RGB")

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

    def _assemble(self) -> widgets.VBox:
        for i, (name, control) in enumerate(self.controls.items()):
            control.description = control.description or name
            control.style.description_width = "initial"
            control.layout.flex = "1 1 230px" if i else "2 1 400px"  # the first is the main one
            control.layout.width, control.layout.max_width = "auto", "600px"
        reset = widgets.Button(description="Reset", layout={"width": "70px"})
        reset.on_click(lambda _: self.reset())
        others = [widgets.Button(description=b, layout={"width": "auto"}) for b in self._buttons]
        for button in others:
            button.on_click(lambda pressed: self.press(pressed.description))
        if others:  # room for a progress bar is kept, so that nothing jumps when one appears
            self._work = widgets.Box(layout={"width": "160px", "overflow": "hidden"})
            others.append(self._work)
        bar = widgets.Box(
            [*self.controls.values(), *others, reset],
            layout={"flex_flow": "row wrap", "grid_gap": "0 12px"},
        )
        self._image = widgets.Image(
            value=_address(self.frame), format="url", layout={"width": "100%", "margin": "0"}
        )
        self._description = f'<span style="{_UNSEEN}">{html.escape(self.alt)}</span>'
        self._message = widgets.HTML(self._description, layout={"margin": "0"})
        box = widgets.VBox(
            [bar, self._image, self._message], layout={"max_width": f"{self._width}px"}
        )
        box.add_class("live-figure")
        return box

    def _moved(self, _: object) -> None:
        with self._one_frame():
            self._apply_limits()

    @contextmanager
    def _one_frame(self) -> Iterator[None]:
        """However many controls move inside this block, draw one frame at its end."""
        with self._lock:
            outermost, self._held = not self._held, True
            try:
                yield
            finally:
                if outermost:
                    self._held = False
                    self._redraw()

    def _apply_limits(self) -> None:
        for name, limit in self._at_most.items():
            self.controls[name].max = min(self._tops[name], self.controls[limit].value)

    def _redraw(self) -> None:
        with self._reporting():
            self._compute()
            self.frame = self._jpeg()
            self._image.value = _address(self.frame)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            # Jupyter hides errors raised by a control's callback, so show this one as well.
            report = html.escape(traceback.format_exc())
            self._message.value = f'<pre role="alert" style="color:#c62828">{report}</pre>'
            raise
        self._message.value = self._description

    def _readings(self) -> dict[str, Any]:
        return {name: reading(control) for name, control in self.controls.items()}

    def _compute(self) -> None:
        values = self._readings()
        with self._blitter.watching():
            numbers = self._update(**values)
        if not isinstance(numbers, Mapping | None):
            raise TypeError(
                f"update returned a {type(numbers).__name__}: it must return a dict of numbers, "
                "or nothing (the artists that changed are found automatically)"
            )
        self._shown = values
        self.numbers = {
            name: int(number) if isinstance(number, Integral) else float(number)
            for name, number in (numbers or {}).items()
        }

    def _jpeg(self) -> bytes:
        jpeg = io.BytesIO()
        # Colour at half resolution is one sample a CSS pixel, and takes a third off the time.
        self._blitter.draw().save(jpeg, "jpeg", quality=85, subsampling="4:2:0")
        return jpeg.getvalue()


def _address(jpeg: bytes) -> bytes:
    """A data URL. Browsers load it sooner than the blob that ipywidgets would make of the bytes."""
    return b"data:image/jpeg;base64," + base64.b64encode(jpeg)
