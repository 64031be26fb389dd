"""One live figure as files: three still pictures, and a sweep of its main control."""

from numbers import Real
from pathlib import Path
from typing import Any

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..live import LiveFigure, steps
from ..live._scales import scale_of
from . import sweeps
from .files import replacing

_WIDTH = 1200
_STRIP = 48  # pixels: of an animation, and of the strip that names its setting


def paths_of(folder: Path, name: str) -> list[Path]:
    return [folder / f"{name}.{kind}" for kind in ("pdf", "svg", "png", "gif")]


def write_missing(figure: LiveFigure, paths: list[Path], frames: int) -> tuple[int, int]:
    """Write the files that are not there yet. Returns how many were written, and how many kept."""
    missing = [path for path in paths if not path.exists()]
    kept = len(paths) - len(missing)
    main = next(filter(_has_stops, figure.controls.values()), None)
    if main is None:
        missing = [path for path in missing if path.suffix != ".gif"]
    for path in missing:
        with replacing(path) as draft:
            if path.suffix == ".gif":
                _animate(figure, main, draft, frames)
            else:
                figure.figure.savefig(draft)
    return len(missing), kept


def _has_stops(control: Any) -> bool:
    """Sliders, menus and checkboxes can be swept. Points, text and ranges cannot."""
    if hasattr(control, "options"):
        return isinstance(control.index, int) and len(control.options) > 1
    if isinstance(control.value, bool):
        return True
    slides = isinstance(control.value, Real) and getattr(control, "step", None)
    return bool(slides) and hasattr(control, "min") and control.min < control.max


def _settings(control: Any, count: int) -> list[Any]:
    if isinstance(control.value, bool) and not hasattr(control, "options"):
        return [False, True]
    if hasattr(control, "options"):  # which may be given as pairs of a label and a value
        values = control._options_values
        places = steps(control.index, range(len(values)))
        return [values[i] for i in sweeps.values(places, count)]
    return sweeps.values(control, count)


def _readout(control: Any) -> str:
    if hasattr(control, "options") and control.label != str(control.value):
        return control.label
    if isinstance(control.value, bool):
        return str(control.value)
    return scale_of(control, control.value).text(control.value)


def _animate(figure: LiveFigure, control: Any, path: Path, count: int) -> None:
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans:bold"), 28)
    before = {name: each.value for name, each in figure.controls.items()}
    frames = []
    for value in _settings(control, count):
        control.value = value
        picture = figure._picture()
        size = _WIDTH, picture.height * _WIDTH // picture.width
        frame = ImageOps.expand(
            picture.resize(size, Image.Resampling.BOX), (0, _STRIP, 0, 0), "white"
        )
        setting = f"{control.description} = {_readout(control)}"
        ImageDraw.Draw(frame).text((20, 10), setting, "#222222", font)
        frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE))  # flat colours hold still
    # A notebook's later cells may read the figure.
    figure.set(**{n: value for n, value in before.items() if figure.controls[n].value is not value})
    step = max(250, min(1500, 9000 // len(frames)))  # milliseconds, with a pause at each end
    durations = [1500 if i in (0, len(frames) - 1) else step for i in range(len(frames))]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)
