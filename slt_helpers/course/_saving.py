"""A Jupyter server extension that saves live figures as their pictures.

A saved widget view points at a kernel that will be gone when the notebook is next opened,
and JupyterLab then shows "model not found" in place of the picture stored beside it.
"""

import base64
import io
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from PIL import Image

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_widget_views(notebook: Mapping[str, Any]) -> None:
    """Leave each live figure its picture and its text, and drop `live.progress` bars.

    Other outputs are not touched.
    """
    for cell in notebook.get("cells", []):
        outputs = cell.get("outputs", [])
        outputs[:] = [o for o in outputs if not o.get("metadata", {}).get("live_progress")]
        for output in outputs:
            if output.get("metadata", {}).get("live_figure"):
                output["data"].pop(_WIDGET_VIEW, None)
                output["metadata"].pop("live_layers", None)


def _shrink_pictures(notebook: Mapping[str, Any]) -> None:
    """A picture from the browser, of a figure that has moved, comes in millions of colours."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("live_figure"):
                with suppress(
                    KeyError, TypeError, ValueError, OSError
                ):  # it is then saved as it came
                    output["data"]["image/png"] = _with_a_palette(output["data"]["image/png"])


@lru_cache(maxsize=32)  # autosave sends the same pictures again and again
def _with_a_palette(encoded: str) -> str:
    with Image.open(io.BytesIO(base64.b64decode(encoded))) as picture:
        if picture.mode == "P":
            return encoded
        png = io.BytesIO()
        picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(png, "png")
    return base64.b64encode(png.getvalue()).decode("ascii")


def _before_save(model: Mapping[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook":
        drop_widget_views(model["content"])
        _shrink_pictures(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)
