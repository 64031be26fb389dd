"""Data for `browser/packed.js`. A page opened from disk may not fetch, but it may load a script."""

import base64
import io
import re
import zlib

from PIL import Image

_LARGE_IMAGE = re.compile(r'(?<="image":")[^"]{50000,}')


def pack(content: bytes) -> bytes:
    """Return a script that holds this content, compressed."""
    return b'document.currentScript.packed = "%s";\n' % base64.b64encode(zlib.compress(content))


def compress_images(layer: str) -> str:
    """Return a layer's JSON with each large PNG replaced by a WebP, where that is smaller.

    One PNG can be a fifth of what a page may load.
    """

    def as_webp(found: re.Match[str]) -> str:
        webp = io.BytesIO()
        with Image.open(io.BytesIO(base64.b64decode(found[0]))) as image:
            image.save(webp, "webp", quality=90, method=2)
        return min(found[0], base64.b64encode(webp.getvalue()).decode(), key=len)

    return _LARGE_IMAGE.sub(as_webp, layer)
